"""Refuses input that the reference engine cannot compile, so that it may trust the rest."""
