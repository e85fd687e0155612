"""One participant's EEG files, as signals and a table of comparisons."""
