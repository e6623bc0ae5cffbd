"""Frozen networks that turn photos and text into unit vectors."""
