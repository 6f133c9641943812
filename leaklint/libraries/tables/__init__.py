"""What calls do to tables: pick, join, reduce and recode their rows and columns."""
