"""Runs one program through an engine and the oracles."""
