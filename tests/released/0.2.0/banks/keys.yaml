title: Keys of every kind
items:
  - {id: LETTER, a: 1.2, b: -0.5, key: b}
  - {id: LABELS, a: 1.0, b: 0.1, stem: Which are even?, options: ['2', '3', '4'], key: 'c, a'}
  - {id: SEVERAL, a: 0.9, b: 0.4, key: 'C,A'}
  - {id: CONSTANT, unestimated: same-score, marks: [1], stem: Did you read the rules?, key: 'Yes'}
  - {id: NUMBER, a: 1.4, b: 0.8, stem: Half of one?, key: '0.50'}
  - {id: COMMA, a: 1.1, b: 1.1, key: '2,5'}
  - {id: WORDS, a: 0.8, b: -1.0, key: 'Paris,  France'}
  - {id: NONE, a: 1.3, b: -0.2, key: None}
  - {id: NO-KEY, a: 1.5, thresholds: [-1, 0.5], stem: Explain why.}
