"""Reading and writing a fleet's workbook: file formats, cells, each sheet, the formulas and USP text."""
