"""What users make of senses. It is their own data, so it belongs to no snapshot and no run writes it."""
