"""Repairs: edits that the trace shows to be safe."""
