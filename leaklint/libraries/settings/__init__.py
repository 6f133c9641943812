"""Where a program gets its settings: its command line, its environment, and files."""
