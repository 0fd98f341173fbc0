site_name: icc-report
use_directory_urls: false  # so that links work from disk too
theme:
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]
extra_css: [manual.css]
nav:
  - Overview: index.md
  - install.md
  - Jobs:
      - parameters.md
      - exports.md
      - regrade.md
      - surveys.md
      - cycle.md
      - ci.md
      - plugin-tutorial.md
  - Guides:
      - reading.md
      - reading.zh-CN.md
      - gallery.md
      - outputs.md
      - review.md
      - fairness.md
      - wrong-labels.md
  - Reference:
      - commands.md
      - bank-format.md
      - import-rules.md
      - response-rules.md
      - scores.md
      - linking.md
      - data.md
      - python.md
      - hooks.md
      - toolkit.md
      - templates.md
      - method.md
      - calibration.md
      - evidence.md
      - validation.md
      - speed.md
  - For contributors:
      - architecture.md
