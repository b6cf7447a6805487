"""Oracles for what the compiler said, and how it ended."""
