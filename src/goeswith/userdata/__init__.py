"""What the user made, in one SQLite database. It is stored by key, and so outlives any name."""
