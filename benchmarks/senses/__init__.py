"""Benchmarks of the sense tagger, and the scripts that fit its head and its calibration."""
