"""How large a study must be: many small simulated studies, put through the real estimators."""
