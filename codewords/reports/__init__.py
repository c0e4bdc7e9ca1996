"""Reports: their rows, and the files that hold them."""
