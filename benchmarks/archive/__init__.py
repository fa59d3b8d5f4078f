"""Benchmarks of reading an archive's files."""
