# answers.csv: Table, with 40 people and 2 items.
# Marginal maximum likelihood, with priors: log likelihood -66.42, AIC 142.8, BIC 151.3.
# Items: 1 2pl, 1 gpcm. D = 1.
# Slopes are drawn towards their common value: the fewer the answers, the further.
format: 1
D: 1
calibration: {log_likelihood: -66.4223, converged: true, n: 40, parameters: 5, aic: 142.8446, bic: 151.2889, data: d49a1054917, priors: true, shrunk: true}
items:
- {id: Q1, model: 2pl, a: 1.67657, b: -0.44941, se: {a: 0.90906, b: 0.31173}}
- {id: Q2, model: gpcm, a: 1.49667, steps: [-0.2853, 0.29226], se: {a: 0.99673, steps: [0.36578, 0.36477]}}
# icc-report f09093e04353445a9cd1b9fd
