"""What a build, a night and a query cost on archives of ten million to a billion words.

`python -m benchmarks.scale --work DIR` runs every step, and `python -m benchmarks.scale.STEP` runs one:
archives, model, build, queries, nights, tables. A step skips what DIR/results.jsonl already holds, so delete
a line there to measure it again. Memory is read from /proc, so this needs Linux.
"""
