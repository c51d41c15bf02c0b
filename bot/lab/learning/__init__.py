"""Jobs that show a model learning: the neuron, k-means, one step, the cost surface, the GIF."""
