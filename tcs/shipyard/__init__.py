"""Sizing ships to fit, and searching for a fleet."""
