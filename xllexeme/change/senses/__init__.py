"""A word's usages to its senses, and to the evidence that one of them is new."""
