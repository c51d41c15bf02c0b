"""Questions: help, notes, worked sums, and doubts that wait for a mentor."""
