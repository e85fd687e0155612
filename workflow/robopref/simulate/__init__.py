"""A simulated study, written as an ordinary study folder. The analysis never imports it."""
