"""What libraries do to data. `effects` is the vocabulary, and `stubs` has one entry per name."""
