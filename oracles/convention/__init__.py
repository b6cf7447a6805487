"""Oracles for the calling convention. They read machine code, so a release build will do."""
