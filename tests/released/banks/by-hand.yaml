format: 1
title: By hand
kind: test
D: 1.7
markdown: true
scales:
  Number: {population: {mean: 0.2, sd: 1.1}, cut_scores: {Pass: -0.5, Merit: 1.2}}
cutoffs: {source: The board, guessing: {unacceptable: 0.31}}
items:
  - id: '007'
    discrimination: 1.2
    difficulty: 0.4
    guessing: 0.45
    se: {a: 0.11, b: 0.08}
    topic: Sums
    stem: 'What is **half** of 18?'
    options: ['6', '8', '9', '36']
    key: C
    meta: {author: Panel 2}
    accept: {high-guessing: Known.}
  - {id: 作文, model: gpcm, a: 0.9, steps: [-0.8, 0.4], se: {steps: [0.1, 0.2]}}
