"""Drawing a garment from the photo encoder's features, with weights that ship."""
