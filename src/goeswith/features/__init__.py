"""Turning a catalogue into the arrays that models read."""
