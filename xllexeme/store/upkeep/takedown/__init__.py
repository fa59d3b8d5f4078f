"""Working out which stored documents a `forget` means."""
