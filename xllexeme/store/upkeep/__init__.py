"""Looking after a store: verify, repair, vacuum and forget."""
