"""This package has the mathematics of item response theory, on arrays that hold many items.

It reads no files and writes none of the report's text. Throughout, `z` is θ in SDs from the population's mean, and a
quadrature node is a value of θ at which an integral over θ is evaluated. A shape such as (items, nodes) names the axes
of an array.
"""
