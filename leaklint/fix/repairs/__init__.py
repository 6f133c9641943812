"""Each repair writes its edits into a draft, or raises `Unproven`."""
