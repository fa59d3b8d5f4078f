"""One spelling for each word, whatever its marks, its letters' look-alikes and its age."""
