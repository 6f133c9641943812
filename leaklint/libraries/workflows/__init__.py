"""Frameworks that run the user's functions and scripts as the stages of a pipeline."""
