"""Bytes to text, rows and lists."""
