"""The turn, orders, the captain, many battles and one recorded game."""
