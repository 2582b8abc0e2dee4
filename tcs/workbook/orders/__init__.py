"""The Orders sheet."""
