items:
  - {id: L1, model: lpe, a: 1.5, b: 0.2, xi: 3, topic: Sums, stem: Add two and two.}
  - {id: N1, model: nominal, slopes: [0, 0.8, 1.6], intercepts: [0, 0.9, 0.3]}
