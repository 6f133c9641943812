"""The libcst visitor that interprets a program over the domain, and records a trace.

It runs nothing. Branches fork and join (`memory`), loops run to a small bound (`loops`), and the
user's functions are interpreted in their calling context (`functions`). What it does not know, it
passes through: an unknown call keeps the rows and facts of its arguments and learns nothing.
It names no library. What a library call does comes from the `Library` that it is given.
"""
