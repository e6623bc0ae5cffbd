"""Training and comparing many models on the same questions."""
