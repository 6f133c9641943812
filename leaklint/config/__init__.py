"""leaklint's own settings: where they are found, and what they mean."""
