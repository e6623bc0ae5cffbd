"""Whole looks: their policy, their score, and the search for them."""
