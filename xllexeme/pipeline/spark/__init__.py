"""Starting Spark, and running tasks over Arrow tables."""
