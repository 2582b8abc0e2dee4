"""Page geometry, Jinja and WeasyPrint."""
