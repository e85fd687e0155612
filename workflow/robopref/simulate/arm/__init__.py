"""The EEG paper's experiment: a Kuka iiwa's paths over a table, and who is shown which."""
