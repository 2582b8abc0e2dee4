"""A tournament."""
