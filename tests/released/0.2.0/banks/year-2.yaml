# year-2.csv: Table, with 400 people and 10 items.
# Columns that are no items, set aside: 2 (candidate, language).
# Marginal maximum likelihood, with priors: log likelihood -2227.10, AIC 4494.2, BIC 4574.0.
# Items: 10 2pl. D = 1.
# Slopes are drawn towards their common value: the fewer the answers, the further.
format: 1
D: 1
calibration: {log_likelihood: -2227.0951, converged: true, n: 400, parameters: 20, aic: 4494.1902, bic: 4574.0195, data: d403093c6d0, priors: true, shrunk: true}
items:
- {id: Q05, model: 2pl, a: 1.72902, b: 0.71491, se: {a: 0.26728, b: 0.10643}}
- {id: Q06, model: 2pl, a: 1.37961, b: -1.06881, se: {a: 0.21491, b: 0.14762}}
- {id: Q07, model: 2pl, a: 1.66749, b: -0.98962, se: {a: 0.2491, b: 0.12528}}
- {id: Q08, model: 2pl, a: 1.33806, b: -0.38046, se: {a: 0.19703, b: 0.10776}}
- {id: Q09, model: 2pl, a: 0.97075, b: -2.00605, se: {a: 0.19401, b: 0.336}}
- {id: Q10, model: 2pl, a: 1.44135, b: -0.03129, se: {a: 0.20906, b: 0.09644}}
- {id: Q11, model: 2pl, a: 1.24162, b: -0.84393, se: {a: 0.19199, b: 0.13928}}
- {id: Q12, model: 2pl, a: 1.16676, b: 0.40257, se: {a: 0.18358, b: 0.11733}}
- {id: Q13, model: 2pl, a: 1.2583, b: 0.76234, se: {a: 0.20175, b: 0.13222}}
- {id: Q14, model: 2pl, a: 0.89872, b: -0.6079, se: {a: 0.1573, b: 0.15614}}
