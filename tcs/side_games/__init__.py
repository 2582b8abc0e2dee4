"""The games at other scales, with their sheets and paper."""
