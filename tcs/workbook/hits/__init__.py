"""The Hits sheet."""
