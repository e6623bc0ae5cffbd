"""The generator that draws sketches, with weights that ship."""
