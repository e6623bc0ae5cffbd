"""Ranking one slot for some pieces, and saying why."""
