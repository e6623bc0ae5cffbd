"""What things are: items, slots, outfits, splits, questions and words."""
