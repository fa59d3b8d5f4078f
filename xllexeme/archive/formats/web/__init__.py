"""HTML, and the web archives that hold it."""
