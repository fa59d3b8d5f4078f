"""Decides before any model runs which senses a usage can have, if any."""
