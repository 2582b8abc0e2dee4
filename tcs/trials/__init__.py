"""Many battles, compiled: the captain's plans, and forecasts."""
