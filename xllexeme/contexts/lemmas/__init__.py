"""Lemmas: from a dictionary, and for English and German from the neighbouring words too."""
