items:
  - {id: Q1, b: 0.5}
