# year-2.csv: Table, with 400 people and 10 items.
# Columns that are no items, set aside: 2 (candidate, language).
# Marginal maximum likelihood, with priors: log likelihood -2356.28, AIC 4732.6, BIC 4772.5.
# Items: 10 2pl. D = 1.
# Slopes are drawn towards their common value: the fewer the answers, the further.
# Anchors, with the old bank's parameters: 6 (Q05, Q06, Q07, Q08, Q09, Q10). These people have a mean of 0.48 and an
#   SD of 0.99, and the old bank's 0.00 and 1.00.
# These anchors are far from their curves, and pull the scale: Q07. Drop them from the old bank or rename their
#   columns, and calibrate again.
format: 1
D: 1
population: {mean: 0.48475, sd: 0.98734}
reported: {name: Score, slope: 100, intercept: 500}
cut_scores:
  pass: {total: 5.3553}
calibration: {log_likelihood: -2356.2768, converged: true, n: 400, parameters: 10, aic: 4732.5537, bic: 4772.4683, data: d403093c6d0, priors: true, shrunk: true, anchors: 6}
items:
- {id: Q05, model: 2pl, a: 1.79539, b: 0.82283, se: {a: 0.27257, b: 0.1115}}
- {id: Q06, model: 2pl, a: 1.27901, b: -0.66191, se: {a: 0.206, b: 0.12491}}
- {id: Q07, model: 2pl, a: 1.16081, b: 0.73172, se: {a: 0.18863, b: 0.13907}}
- {id: Q08, model: 2pl, a: 1.17461, b: -0.20053, se: {a: 0.1863, b: 0.11066}}
- {id: Q09, model: 2pl, a: 1.1266, b: -1.34594, se: {a: 0.20701, b: 0.20995}}
- {id: Q10, model: 2pl, a: 1.22724, b: 0.09047, se: {a: 0.19104, b: 0.1063}}
- {id: Q11, model: 2pl, a: 1.27177, b: -0.34217, se: {a: 0.20978, b: 0.1375}}
- {id: Q12, model: 2pl, a: 1.17039, b: 0.88306, se: {a: 0.1976, b: 0.1158}}
- {id: Q13, model: 2pl, a: 1.30058, b: 1.22635, se: {a: 0.22459, b: 0.13383}}
- {id: Q14, model: 2pl, a: 0.93583, b: -0.10334, se: {a: 0.1719, b: 0.14925}}
