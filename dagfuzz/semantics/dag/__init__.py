"""Runs a block's SelectionDAG. docs/values.md says what is modelled.

`translation` turns a DAG into steps, once. A `Run` then carries them out on an `Input`.
"""
