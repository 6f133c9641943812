"""What libraries do to data. `stubs` has one entry per name, and the other folders the effects."""
