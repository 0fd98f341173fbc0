"""What the report says, as translated and formatted text for any template to lay out."""
