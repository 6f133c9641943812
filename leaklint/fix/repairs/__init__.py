"""The repairs. Each writes its edits into a Draft, or raises Unsafe."""
