"""A scenario, the presets and the scenario file."""
