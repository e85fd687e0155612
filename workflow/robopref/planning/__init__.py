"""What a run will do, worked out from file names before any job starts."""
