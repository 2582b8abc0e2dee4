"""The optimiser and the study."""
