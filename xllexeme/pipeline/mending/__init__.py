"""Making a store whole from what it holds: `migrate` and `verify --repair`."""
