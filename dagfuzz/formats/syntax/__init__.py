"""Phrases that DAG dumps and machine code share."""
