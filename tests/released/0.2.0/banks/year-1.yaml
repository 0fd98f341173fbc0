# year-1.csv: Table, with 400 people and 10 items.
# Columns left out as asked: 1 (language).
# Columns that are no items, set aside: 1 (candidate).
# Marginal maximum likelihood, with priors: log likelihood -1965.16, AIC 3966.3, BIC 4038.2.
# Items: 9 2pl. D = 1.
# Slopes are drawn towards their common value: the fewer the answers, the further.
# Without parameters: Q03 (same-score).
format: 1
D: 1
calibration: {log_likelihood: -1965.163, converged: true, n: 400, parameters: 18, aic: 3966.326, bic: 4038.1724, data: daaa42958e1, priors: true, shrunk: true}
items:
- {id: Q01, model: 2pl, a: 1.59025, b: 0.21418, se: {a: 0.23617, b: 0.09369}}
- {id: Q02, model: 2pl, a: 1.63199, b: 1.70487, se: {a: 0.29238, b: 0.20322}}
- {id: Q04, model: 2pl, a: 1.36779, b: -1.10189, se: {a: 0.23168, b: 0.15619}}
- {id: Q05, model: 2pl, a: 1.79539, b: 0.82283, se: {a: 0.27257, b: 0.1115}}
- {id: Q06, model: 2pl, a: 1.27901, b: -0.66191, se: {a: 0.206, b: 0.12491}}
- {id: Q07, model: 2pl, a: 1.16081, b: 0.73172, se: {a: 0.18863, b: 0.13907}}
- {id: Q08, model: 2pl, a: 1.17461, b: -0.20053, se: {a: 0.1863, b: 0.11066}}
- {id: Q09, model: 2pl, a: 1.1266, b: -1.34594, se: {a: 0.20701, b: 0.20995}}
- {id: Q10, model: 2pl, a: 1.22724, b: 0.09047, se: {a: 0.19104, b: 0.1063}}
- {id: Q03, unestimated: same-score, marks: [1], mark_range: [0, 1]}
reported: {name: Score, slope: 100, intercept: 500}
cut_scores: {pass: {total: 6}}
forms: {short: [Q01, Q02, Q03, Q04, Q05, Q06], late: [Q05, Q06, Q07, Q08, Q09, Q10]}
