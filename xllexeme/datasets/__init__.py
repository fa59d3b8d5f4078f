"""Annotated data and word vectors, as they are published."""
