"""The loss tables, fates and the result."""
