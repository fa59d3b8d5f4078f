"""The steps by which users name and correct senses."""
