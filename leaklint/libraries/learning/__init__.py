"""Estimators, and the calls that split rows for them and score them."""
