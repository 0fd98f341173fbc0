"""The types that all the stages share, the hooks for plugins, and the registry of plugins."""
