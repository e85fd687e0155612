"""The public functions: the workflow's own stages, on data frames and MNE epochs."""
