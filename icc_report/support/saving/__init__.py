"""Writing files without losing a user's work."""
