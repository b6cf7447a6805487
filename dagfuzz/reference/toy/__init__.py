"""Toy, the reference target: its registers, instructions and what they compute."""
