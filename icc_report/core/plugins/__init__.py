"""The plugin system: the hooks, and the registry of one run's plugins."""
