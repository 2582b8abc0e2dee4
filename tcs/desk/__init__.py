"""What the desk keeps and works on: workbooks, scenarios, matches and events. Nothing here knows of the web."""
