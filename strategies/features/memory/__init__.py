"""Features for loads, stores, atomics and addresses."""
