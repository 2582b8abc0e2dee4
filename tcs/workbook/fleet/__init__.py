"""The Ships and Fleet sheets."""
