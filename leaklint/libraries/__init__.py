"""What libraries do to data. `effects` is the vocabulary, and `tables` has one entry per name."""
