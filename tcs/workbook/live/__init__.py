"""The formulas that make a fleet workbook add up as it is typed in."""
