"""Libraries that run the training loop themselves, and call the user's code from within it."""
