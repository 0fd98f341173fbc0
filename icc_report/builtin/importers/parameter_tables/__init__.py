"""Tables with a row an item: a layout names the columns, and each row is converted to our parameters."""
