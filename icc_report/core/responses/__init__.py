"""The types that describe responses, from the file to the sample."""
