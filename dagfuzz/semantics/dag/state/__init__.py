"""What a DAG runs in: addresses for its objects, an input, and the memory of one run."""
