"""A design, High Guard's tables, and the arithmetic from design to ship and USP."""
