"""Python's own containers, imports and reflection."""
