"""Oracles that compare computed values."""
