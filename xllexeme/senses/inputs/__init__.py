"""The user's files: marked sentences, tables and all-words XML."""
