"""The reward: what the preferences follow, and how well they can be predicted."""
