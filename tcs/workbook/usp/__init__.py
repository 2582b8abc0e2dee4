"""USP text, and the workbook that is made from it."""
