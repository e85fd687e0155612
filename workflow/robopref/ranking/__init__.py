"""From pairwise preferences to rankings."""
