"""All that is known about one word."""
