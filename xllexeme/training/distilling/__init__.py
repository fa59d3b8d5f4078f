"""Teaching a much smaller model to give a one-pass model's vectors."""
