"""A hull's state, one shot, one result, the odds, the hit log, the loss tables and a match's result."""
