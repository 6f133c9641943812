"""Code that no table describes. What it gives is told by how it is used."""
