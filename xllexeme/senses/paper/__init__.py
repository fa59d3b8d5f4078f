"""The method of Patankar et al. (2022): paths in the graph of senses, and sense bags."""
