"""One module for each format. `registry` lists them, and says how to add another."""
