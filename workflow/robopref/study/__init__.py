"""Finding, reading and checking a study: the only code that knows users' formats."""
