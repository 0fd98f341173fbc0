"""This package checks that each person's marks add up to the total that the file states for that person."""
