"""Doing slow work in other processes."""
