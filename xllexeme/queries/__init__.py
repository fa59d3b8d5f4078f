"""Questions to a store, one module for each. None starts Spark."""
