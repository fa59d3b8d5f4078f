"""A word's curation, laid over the senses that a snapshot has."""
