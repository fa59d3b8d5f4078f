"""Trains a model on annotated usages."""
