# Calibrated from answers.csv.
# 40 people and 2 items.
# Cells are scores for 2 of the items, taken to start at 0.
# Model: rasch, or pcm for more than two scores. Items have about 40 answers, and slopes need about 500, on four or
#   more items.
# Marginal maximum likelihood, without priors: log likelihood -66.36.
# Items: 1 rasch, 1 pcm. D = 1.
format: 1
D: 1
population: {mean: 0, sd: 1.85036}
calibration: {log_likelihood: -66.3562, converged: true, n: 40}
items:
- {id: Q1, model: rasch, b: -0.8016, se: {b: 0.5334}}
- {id: Q2, model: pcm, steps: [-0.60303, 0.60608], se: {steps: [0.64368, 0.63887]}}
