"""Ideas for a partner, their template, and drawing it."""
