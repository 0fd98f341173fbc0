site_name: icc-report
theme:
  font: false
nav:
  - index.md
  - install.md
  - Gallery: gallery/index.md
  - reading.md
  - reading.zh-CN.md
  - bank-format.md
  - importing.md
  - responses.md
  - exports.md
  - fairness.md
  - cycle.md
  - scores.md
  - linking.md
  - commands.md
  - python.md
  - outputs.md
  - ci.md
  - method.md
  - validation.md
  - plugin-tutorial.md
  - hooks.md
  - toolkit.md
  - templates.md
  - speed.md
  - architecture.md
