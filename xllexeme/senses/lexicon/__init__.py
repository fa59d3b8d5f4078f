"""The files of WordNet and the OMW: where they are, and their index in the cache."""
