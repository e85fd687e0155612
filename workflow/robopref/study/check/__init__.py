"""Checking a study: what it holds and what is wrong with it, before any heavy job."""
