"""Preferences for robot behaviours, from EEG, button presses and survey answers."""

__version__ = "0.2.0"
