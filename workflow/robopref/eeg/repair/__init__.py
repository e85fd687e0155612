"""The artifact stage. It sees no labels and no electrode positions."""
