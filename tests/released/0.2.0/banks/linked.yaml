# Linked by stocking-lord. Anchors: 5. Theta on the old scale = 0.98302 * theta in the new calibration + 0.24350.
format: 1
D: 1
population: {mean: 0.243501848, sd: 0.983019512}
reported: {name: Score, slope: 100, intercept: 500}
cut_scores:
  pass: {total: 6.065226}
calibration: {log_likelihood: -2227.0951, converged: true, n: 400, parameters: 20, aic: 4494.1902, bic: 4574.0195, data: d403093c6d0, priors: true, shrunk: true}
items:
- {id: Q05, model: 2pl, a: 1.75888676, b: 0.946272327, se: {a: 0.271896943, b: 0.104622767}}
- {id: Q06, model: 2pl, a: 1.40344112, b: -0.807159237, se: {a: 0.218622314, b: 0.14511334}}
- {id: Q07, model: 2pl, a: 1.6962939, b: -0.729313922, se: {a: 0.253402905, b: 0.123152684}}
- {id: Q08, model: 2pl, a: 1.36117339, b: -0.130497756, se: {a: 0.200433458, b: 0.105930183}}
- {id: Q09, model: 2pl, a: 0.987518547, b: -1.72848444, se: {a: 0.197361291, b: 0.330294556}}
- {id: Q10, model: 2pl, a: 1.4662476, b: 0.212743167, se: {a: 0.212671262, b: 0.0948024017}}
- {id: Q11, model: 2pl, a: 1.2630675, b: -0.586097809, se: {a: 0.195306398, b: 0.136914958}}
- {id: Q12, model: 2pl, a: 1.18691439, b: 0.639236013, se: {a: 0.186751125, b: 0.115337679}}
- {id: Q13, model: 2pl, a: 1.28003563, b: 0.992896942, se: {a: 0.20523499, b: 0.12997484}}
- {id: Q14, model: 2pl, a: 0.914244315, b: -0.354075714, se: {a: 0.16001717, b: 0.153488667}}
# icc-report 85d19ebcff5aac6a8d1da907
