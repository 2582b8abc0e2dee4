"""The Damage sheet."""
