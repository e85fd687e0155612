"""From EEG to the probability that a person agrees with each statement."""
