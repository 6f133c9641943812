"""Scripts and notebooks, read into one Document of cells. Nothing here opens a file."""
