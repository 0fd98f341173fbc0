# An invented exam, laid out for a repository. The items hold the content, and each sitting adds one file of numbers.
title: Foundation mathematics
include: ['items/*.yaml']
sittings: ['sittings/*.yaml']
reported: {name: Score, slope: 100, intercept: 500}
