"""Makes a failing program or DAG smaller, given a test of whether it still fails."""
