"""Causes and fixes for what an oracle found."""
