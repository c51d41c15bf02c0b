"""Rows and columns of cells, whether they were pasted or saved in a file."""
