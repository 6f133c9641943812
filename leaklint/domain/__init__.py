"""The abstract domain: which rows a value is, and which rows it has learned from.

Everything here is plain data. `flow` builds it, and `rules` query it.
"""
