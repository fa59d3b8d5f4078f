"""Benchmarks of extracting and refreshing."""
