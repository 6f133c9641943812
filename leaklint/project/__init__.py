"""The index of a project: its modules, and which of them imports which."""
