"""The games at other scales."""
