"""Bringing the counts, postings and samples up to date with the parts that have come and gone.

A first build is the case in which every part has come. A *cell* is one word in one period.
"""
