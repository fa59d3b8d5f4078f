"""Questions to a snapshot. None starts Spark.

Each has a module: `top`, `drift`, `usages`, `similar`, `turnover`, `profile` and `status`. The other modules
serve those.
"""
