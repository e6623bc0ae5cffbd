"""Finding the pieces that someone wears in a photo."""
