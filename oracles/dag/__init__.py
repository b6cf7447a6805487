"""Oracles for the shape of one DAG."""
