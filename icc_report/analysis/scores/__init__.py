"""This package computes people's totals, θ, reported scores and levels.

A level is a band between cut scores, such as "below pass", "pass" or "merit".
"""
