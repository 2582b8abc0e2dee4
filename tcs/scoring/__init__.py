"""Damage, the loss tables, fates and the result."""
