"""Taking forgotten documents out of all that a snapshot derived from them, without Spark or a model.

Samples shrink and are not refilled, and the scores that remain keep their values, until the next run.
A *cell* is one word in one period.
"""
