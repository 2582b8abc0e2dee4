"""Whole battles: the engine, the captain, its plans and a forecast."""
