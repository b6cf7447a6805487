"""Facts about a trace that several oracles share. Nothing here judges."""
