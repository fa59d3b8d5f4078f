"""Reading an archive whole or, if that would take too long, parts from all over it."""
