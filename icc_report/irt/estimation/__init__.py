"""This package estimates item parameters by marginal maximum likelihood, with the EM algorithm.

The method is that of Bock and Aitkin (1981). The E-step, in `posterior`, finds each person's posterior at the
quadrature nodes, and from those the expected counts. The M-step, in `item_sets` and `populations`, improves the
parameters for those counts. `estimator` runs the cycles and computes the standard errors.

A "free value" is one number that is estimated. It is unbounded, like an intercept or the logit of c, and an item's
parameters are computed from its free values.
"""
