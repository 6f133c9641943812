"""Which code is traced, with which settings, and at what cost."""
