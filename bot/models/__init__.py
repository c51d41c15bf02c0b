"""What a model is, and what all models share. Each kind of model is one module in `families`."""
