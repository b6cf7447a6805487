"""The fuzzing loop: a plan, its jobs, and the feedback that steers them."""
