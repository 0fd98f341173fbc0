# Linked by stocking-lord. Anchors: 2. Theta on the old scale = 1.00000 * theta in the new calibration + 0.00000.
format: 1
D: 1
population: {mean: 0, sd: 1.85036}
calibration: {log_likelihood: -66.3562, converged: true, n: 40}
items:
- {id: Q1, model: rasch, b: -0.8016, se: {b: 0.5334}}
- {id: Q2, model: pcm, steps: [-0.60303, 0.60608], se: {steps: [0.64368, 0.63887]}}
# icc-report 026ad7571a3dbde4dba4a430
