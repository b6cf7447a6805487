"""Oracles for machine code. They work on a build without assertions."""
