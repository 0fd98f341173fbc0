"""Build the card that a report shows for each item."""
