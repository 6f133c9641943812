"""What every layer shares: diagnostics and their positions, errors, and access to the disk."""
