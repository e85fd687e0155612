"""The report. It reads the result tables, and nothing that they were made from."""
