"""Rows in time order, and rows that are made from rows."""
