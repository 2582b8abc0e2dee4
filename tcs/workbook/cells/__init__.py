"""Labels and values: finding a table on a sheet, reading its cells and writing them."""
