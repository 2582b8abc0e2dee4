"""Workbooks made ready to score, fight or search, and the public functions."""
