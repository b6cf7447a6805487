"""Decides what a failure is: which bug, a known one, or a gap that the profile declares."""
