"""From videos to points in a space."""
