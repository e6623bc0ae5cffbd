"""Frozen networks that turn photos and text into vectors, and their cache."""
