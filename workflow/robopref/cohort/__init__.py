"""Who is in the analysis, and the one table of preferences that all their feedback becomes."""
