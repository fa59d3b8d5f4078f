"""The Kannada-English method of 2024, which compares sentences word by word, with its baselines."""
