"""Working out the cells that say `auto`."""
