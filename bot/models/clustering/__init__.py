"""The parts of the k-means family."""
