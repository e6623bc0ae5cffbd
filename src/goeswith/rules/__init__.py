"""Rule files: reading them, matching items, mining and checking."""
