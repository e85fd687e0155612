"""The section on the videos and their embedding."""
