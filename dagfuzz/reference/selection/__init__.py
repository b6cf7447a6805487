"""Instruction selection by a matcher table."""
