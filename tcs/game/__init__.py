"""One refereed game."""
