"""The ways in which a date is written. `dates.py` is their front."""
