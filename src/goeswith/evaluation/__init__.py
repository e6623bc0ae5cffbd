"""Measuring a model, and auditing the questions that it is asked."""
