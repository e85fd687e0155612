"""The schedule of a study that is yet to be run: who compares which pairs, and in what order."""
