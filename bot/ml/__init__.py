"""The mathematics of the course, in plain numpy."""
