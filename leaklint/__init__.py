"""Finds data leakage in Python scripts and Jupyter notebooks."""

__version__ = "0.1.0"
