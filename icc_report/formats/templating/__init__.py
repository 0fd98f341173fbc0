"""The Jinja environment and the theme, which several formats share."""
