"""The small networks that learn from `labels/`: the describing heads, and general style."""
