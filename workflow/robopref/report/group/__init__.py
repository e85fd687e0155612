"""Who differs from the group, and how cohesive it is."""
