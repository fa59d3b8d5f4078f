"""A store's words through `change.senses`: finding, keeping and reading their senses."""
