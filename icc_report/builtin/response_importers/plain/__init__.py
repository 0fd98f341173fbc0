"""Tables that no particular tool wrote: wide or long, with or without a header."""
