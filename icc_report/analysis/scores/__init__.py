"""This package computes people's totals, θ, reported scores and levels."""
