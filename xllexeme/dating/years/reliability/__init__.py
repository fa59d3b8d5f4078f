"""Decide whether a text is enough like a model's archive for its estimate to be called reliable."""
