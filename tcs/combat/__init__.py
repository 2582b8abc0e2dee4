"""The hit log, the odds, and ratings at other scales."""
