"""What leaves the store as files: the static site, and exports for other tools."""
