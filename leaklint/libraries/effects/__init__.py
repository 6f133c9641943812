"""The vocabulary of the tables: the things that a call can do to rows and facts."""
