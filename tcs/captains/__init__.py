"""Whatever decides: a player's orders, and the captain who fills in what they leave blank."""
