"""Dates, fields and the tables that describe files."""
