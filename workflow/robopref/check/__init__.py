"""Taking stock of a study, and finding its problems, before any heavy job."""
