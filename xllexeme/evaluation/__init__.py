"""Compares models with human judgments."""
