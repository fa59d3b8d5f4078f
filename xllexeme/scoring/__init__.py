"""A store's words through the measures of `change`."""
