"""What a run would make of an archive, or has just made of it, in a form that shows mistakes."""
