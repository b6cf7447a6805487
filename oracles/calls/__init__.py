"""Oracles for call sequences."""
