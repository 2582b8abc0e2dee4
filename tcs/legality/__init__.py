"""Findings, the checks and their cures."""
