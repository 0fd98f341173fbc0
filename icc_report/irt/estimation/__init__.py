"""Marginal maximum likelihood: the posterior of θ, and the EM algorithm on it."""
