"""A drawn sample wardrobe, and a model trained on it."""
