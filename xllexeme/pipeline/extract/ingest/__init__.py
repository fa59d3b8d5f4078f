"""Keeping the store's documents in step with the archive."""
