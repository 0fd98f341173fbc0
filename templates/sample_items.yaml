# A first item bank. The items and their parameters are invented.
# Build its report with:  icc-report build sample_items.yaml
#
# Only `items` is required, and an item needs only its parameters.

format: 1
title: Grade 8 mathematics (invented sample)
D: 1                          # the scaling constant; use 1.7 if your calibration did
population: {mean: 0, sd: 1}  # whom "easy", "hard" and "expected" refer to
cut_scores: {Pass: -0.5, Distinction: 1.2}

items:
  # a (discrimination) and b (difficulty) make a two-parameter logistic item.
  - id: NUM-01
    a: 1.7
    b: -1.0
    topic: Number
    stem: A jacket costs $80 and is sold at 25% off. What is the sale price?
    key: $60

  # b alone makes a Rasch item. Put maths between dollar signs, in single quotes.
  - id: NUM-02
    b: -1.6
    topic: Number
    stem: 'Write $\frac{3}{8}$ as a decimal.'
    key: 0.375

  # c (guessing) makes it a three-parameter item. A list of options is labelled A, B, ...
  - id: NUM-03
    a: 1.45
    b: 0.1
    c: 0.18
    topic: Number
    stem: 'Between which two whole numbers does $\sqrt{50}$ lie?'
    options: [5 and 6, 6 and 7, 7 and 8, 24 and 26]
    key: C

  # A negative slope means that stronger students do worse. The report flags it: this key is wrong.
  - id: NUM-04
    a: -0.75
    b: 0.0
    topic: Number
    stem: Which of these numbers is the smallest?
    options: ['0.3', '0.25', '0.125', '0.5']
    key: A

  # The long names work too, and the model may be named. `se` holds standard errors.
  - id: ALG-01
    model: 3pl
    discrimination: 1.2
    difficulty: 1.0
    guessing: 0.2
    se: {a: 0.11, b: 0.08, c: 0.02}
    topic: Algebra
    stem: 'Solve $2x + 3 = 11$.'
    options: {A: '3', B: '4', C: '7', D: '8'}
    key: B
    meta: {author: Panel 2, year: 2026}   # any fields of your own

  - id: ALG-02
    a: 2.1
    b: 0.45
    topic: Algebra
    stem: 'Expand and simplify $(x + 4)(x - 2)$.'

  # u is an upper asymptote: even the best students sometimes slip.
  - id: ALG-03
    a: 1.9
    b: -0.4
    c: 0.12
    u: 0.94
    topic: Algebra
    stem: 'What is the value of $5 - 2n^2$ when $n = -3$?'
    options: ['$-31$', '$-13$', '$23$', '$41$']
    key: B

  # Partial credit: `steps` are where each score becomes as likely as the one below it.
  - id: ALG-04
    model: gpcm
    a: 1.3
    steps: [-0.8, 0.6]
    topic: Algebra
    stem: Three pens and a ruler cost 11 euros; a pen and a ruler cost 5. Find the price of each, and show your work.

  - id: GEO-01
    model: normal-ogive
    a: 0.9
    b: -0.3
    topic: Geometry
    stem: Two angles of a triangle are 48° and 67°. How large is the third?

  - id: GEO-02
    a: 1.8
    b: 1.5
    topic: Geometry
    stem: A 13 m ladder stands 5 m from a wall. How high up the wall does it reach?

  # Implausible distractors make the answer easy to guess.
  - id: GEO-03
    a: 1.1
    b: 0.7
    c: 0.44
    topic: Geometry
    stem: Which quadrilateral always has diagonals that are perpendicular?
    options: [Rhombus, Rectangle, Circle, Triangle, Cube]
    key: A

  # `steps` without a make a partial credit item. These are out of order, which earns a note.
  - id: GEO-04
    steps: [0.9, -0.2]
    topic: Geometry
    stem: Construct the perpendicular bisector of a segment, and explain why the construction works.

  # `thresholds` make a graded item: where each score or a higher one becomes 50% likely.
  - id: DAT-01
    a: 2.0
    thresholds: [-1.3, 0.0, 1.2]
    topic: Data
    stem: Use the median and the range to compare the two classes' results, and say which class did better.

  - id: DAT-02
    a: 1.55
    b: -0.7
    topic: Data
    stem: Find the mean of 4, 9, 9, 12 and 16.

  # A nearly flat curve tells you little about a student.
  - id: DAT-03
    a: 0.28
    b: -0.9
    se: {a: 0.16, b: 0.7}
    topic: Data
    stem: Which kind of chart is best for showing rainfall?

  - id: DAT-04
    a: 1.6
    b: 0.8
    c: 0.15
    topic: Data
    stem: Two fair dice are rolled. What is the probability that they show a total of 7?
    options: ['$\frac{1}{12}$', '$\frac{1}{11}$', '$\frac{1}{6}$', '$\frac{7}{36}$']
    key: C
