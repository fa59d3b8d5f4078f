"""What every other package needs, and nothing that is particular to one."""
