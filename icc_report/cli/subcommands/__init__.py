"""The commands, each in a module of its own or with one that is closely related."""
