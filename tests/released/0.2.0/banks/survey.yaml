# survey.csv: Table, with 150 people and 6 items.
# Items whose scores are reversed: 1 (Q4).
# Answers with a code for no answer, counted as not given: 6 (99).
# Marginal maximum likelihood, with priors: log likelihood -990.48, AIC 2031.0, BIC 2106.2.
# Items: 5 grm. D = 1.
# Slopes are drawn towards their common value: the fewer the answers, the further.
# Without parameters: Q2 (same-score).
format: 1
kind: survey
D: 1
calibration: {log_likelihood: -990.4818, converged: true, n: 150, parameters: 25, aic: 2030.9636, bic: 2106.2295, data: da611ccad40, priors: true, shrunk: true}
responses: {missing: ['99']}
items:
- id: Q1
  model: grm
  a: 1.68931
  thresholds: [-2.12718, -0.75831, 0.35073, 1.16358]
  se: {a: 0.25749, thresholds: [0.30901, 0.16376, 0.14816, 0.19844]}
  stem: I like the lectures
  marks: [1, 2, 3, 4, 5]
- id: Q3
  model: grm
  a: 2.16928
  thresholds: [-1.66724, -0.81201, 0.26955, 1.46046]
  se: {a: 0.30727, thresholds: [0.21319, 0.14837, 0.12969, 0.19554]}
  stem: The labs help me
  marks: [1, 2, 3, 4, 5]
- id: Q4
  model: grm
  a: 1.90589
  thresholds: [-1.79393, -0.89317, 0.10738, 1.3571]
  se: {a: 0.278, thresholds: [0.2439, 0.16045, 0.13462, 0.19968]}
  stem: I am often lost
  marks: [1, 2, 3, 4, 5]
  reverse: true
- id: Q5
  model: grm
  a: 1.95559
  thresholds: [-1.65088, -0.79933, 0.47208, 1.73736]
  se: {a: 0.28587, thresholds: [0.22587, 0.15635, 0.14233, 0.2397]}
  stem: I would take it again
  marks: [1, 2, 3, 4, 5]
- id: Q6
  model: grm
  a: 2.23483
  thresholds: [-1.83914, -0.72676, 0.21872, 1.16927]
  se: {a: 0.31963, thresholds: [0.2318, 0.143, 0.12667, 0.17182]}
  stem: The notes are clear
  marks: [1, 2, 3, 4, 5]
- id: Q2
  unestimated: same-score
  stem: I enrolled this year
  marks: [5]
  mark_range: [1, 5]
# icc-report 0a05e57e852b2d38186a444b
