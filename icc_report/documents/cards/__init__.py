"""The card of each item."""
