"""This package applies reviewers' decisions to the current version of a bank."""
