"""One refereed game, from its first orders to its result."""
