"""The types that every stage shares, the hooks that plugins fill, and the registry that holds them."""
