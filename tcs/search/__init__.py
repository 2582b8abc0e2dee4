"""The search for a fleet."""
