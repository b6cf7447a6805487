"""A case as a bug report or as a lit test. All that either says is found by compiling it again."""
