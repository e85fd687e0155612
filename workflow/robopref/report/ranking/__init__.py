"""What is preferred: rankings, paths and clips."""
