"""The DAG that the reference engine edits."""
