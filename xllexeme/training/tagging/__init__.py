"""Training the head that reads parts of speech off a model's vectors."""
