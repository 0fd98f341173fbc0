# Imported from mirt.csv, with the preset mirt.
# mirt coefficients.
# Columns: id = (no header); a = a1; intercept = d; c = g; u = u.
# The logit is slope × θ + intercept.
# Items: 1 2pl, 1 3pl. D = 1.
format: 1
D: 1
items:
- {id: Item.1, model: 2pl, a: 0.988, b: -1.87854251012}
- {id: Item.2, model: 3pl, a: 1.081, b: -0.747456059204, c: 0.2}
