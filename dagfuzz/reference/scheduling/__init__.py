"""Puts a selected DAG in order."""
