"""A hull's state, the tables, one shot, one result, the exact odds and the hit log."""
