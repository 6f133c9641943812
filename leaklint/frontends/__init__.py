"""The ways in: the command line, the language server, IPython and the Python API."""
