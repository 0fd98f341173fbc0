"""The commands. Each has its own module, except that init is with build, and schema is with check."""
