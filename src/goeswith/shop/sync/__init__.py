"""Reading a shop through its own API, and writing links back to it."""
