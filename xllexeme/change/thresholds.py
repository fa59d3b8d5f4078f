"""How much evidence is enough. This imports nothing, so that `top` can read it without waiting for SciPy."""

# With fewer units in a period, leaving one unit's pairs out leaves too little to compare or permute.
MIN_UNITS = 3
# A period needs about this many units before a permutation test can say much.
WELL_SUPPORTED = 5
# A shift is significant if its q is below this.
SIGNIFICANT = 0.05
# A duller cause explains a shift if less than this share of it is left.
SHARE_LEFT = 0.35
