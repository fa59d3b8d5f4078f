"""Vectors to numbers. Nothing here reads a store."""
