"""What print and typing add to a text, and the model must not read."""
