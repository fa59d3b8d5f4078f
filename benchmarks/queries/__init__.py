"""Benchmarks of the queries."""
