"""Oracles for the final order of a block's nodes."""
