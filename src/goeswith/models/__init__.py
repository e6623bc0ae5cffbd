"""A trained model as data, and scoring with it in NumPy."""
