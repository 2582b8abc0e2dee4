"""The desk: the same checks, scores and events, in a browser on this computer."""
