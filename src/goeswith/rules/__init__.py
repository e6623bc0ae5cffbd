"""Styling rules: the file, matching, mining and the teacher."""
