"""Finding who the people are: their ids, their groups and who was absent."""
