"""Networks, their data, and the trainers that run their loops."""
