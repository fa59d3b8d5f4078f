"""What a plain text file may hold besides its author's words, and how each kind is told and taken off."""
