"""Stage 2: the mathematics, on arrays of many items at once. No files and no words."""
