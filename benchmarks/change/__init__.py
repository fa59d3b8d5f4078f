"""Benchmarks of the scores, their significance and racing."""
