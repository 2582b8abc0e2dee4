"""Scenarios, findings and the checks."""
