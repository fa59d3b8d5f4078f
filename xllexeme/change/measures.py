"""The names of the scores. The command line needs them without importing NumPy."""

STORED = ("change", "shift", "apd", "prt")
# These are computed from the vectors when they are asked for.
FURTHER = ("jsd", "amd")
MEASURES = (*STORED, *FURTHER)
# A look-alike ranks as if its `change` were this share of itself.
DISCOUNT = 0.25
