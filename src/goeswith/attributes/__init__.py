"""One description of each item, and the features that models read of it."""
