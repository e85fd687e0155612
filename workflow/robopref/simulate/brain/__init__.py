"""The EEG of people who watch the arm and read statements about it."""
