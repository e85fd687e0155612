"""From logged motion to paths, their distances and their features."""
