"""What every stage shares: IDs, errors, preferences, items and the result tables' schemas."""
