"""Which of an archive's files are to be read."""
