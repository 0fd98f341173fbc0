# An invented quiz, before calibration. The key of Q9 is wrong on purpose.
title: Fractions and percentages (simulated class)
items:
  - {id: Q1, topic: Fractions, stem: 'What is half of 18?', options: ['6', '8', '9', '36'], key: C}
  - {id: Q2, topic: Fractions, stem: 'Which equals $\frac{3}{4}$?', options: ['0.34', '0.75', '0.43', '1.33'], key: B}
  - {id: Q3, topic: Fractions, stem: 'What is $\frac{2}{3}$ of 27?', options: ['18', '9', '13.5', '40.5'], key: A}
  - {id: Q4, topic: Fractions, stem: 'What is $\frac{1}{2} + \frac{1}{3}$?', options: [2/5, 1/6, 2/6, 5/6], key: D}
  - {id: Q5, topic: Fractions, stem: 'Which is the largest?', options: [3/5, 5/8, 2/3, 7/12], key: C}
  - {id: Q6, topic: Fractions, stem: 'What is $3 \div \frac{1}{4}$?', options: [3/4, '12', 4/3, '7'], key: B}
  - {id: Q7, topic: Percentages, stem: 'What is 10% of 250?', options: ['25', '2.5', '240', '10'], key: A}
  - {id: Q8, topic: Percentages, stem: 'Write 0.07 as a percentage.', options: [70%, 0.7%, 0.07%, 7%], key: D}
  - {id: Q9, topic: Percentages, stem: 'What is 80 raised by 25%?', options: ['105', '100', '60', '20'], key: A}
  - {id: Q10, topic: Percentages, stem: '12 is what share of 48?', options: [4%, 36%, 25%, 12%], key: C}
  - {id: Q11, topic: Percentages, stem: '30% of a number is 21. What is it?', options: ['70', '6.3', '63', '51'], key: A}
  - {id: ESSAY, topic: Percentages, stem: 'Explain why a rise of 10% and then a fall of 10% is a loss. (3 points)'}
