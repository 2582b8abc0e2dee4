"""The side games' sheets, read and written."""
