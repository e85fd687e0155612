"""Files of our own: the typed store, result tables, atomic writes and downloads."""
