"""The mathematics, on arrays of many items at once. No files and no words."""
