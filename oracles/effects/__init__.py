"""Oracles for what became of a program's loads, stores and calls."""
