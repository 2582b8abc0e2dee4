"""A battle's state, what a side may decide, and the phases of a turn. It knows no captain."""
