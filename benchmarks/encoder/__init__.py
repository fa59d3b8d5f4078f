"""Benchmarks of the models and their arithmetic."""
