"""Who took part, and the quality of their recordings."""
