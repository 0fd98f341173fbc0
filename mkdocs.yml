site_name: icc-report
use_directory_urls: false  # so that links work from disk too
theme:
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]
extra_css: [manual.css]
nav:
  - Overview: index.md
  - install.md
  - gallery.md
  - Start from parameters:
      - parameters.md
      - importing.md
  - Start from answers:
      - exports.md
      - responses.md
      - regrade.md
      - surveys.md
      - fairness.md
      - wrong-labels.md
  - Read and share the report:
      - reading.md
      - reading.zh-CN.md
      - outputs.md
      - pdf.md
      - word.md
      - figures.md
  - Work with a committee:
      - review.md
  - From year to year:
      - cycle.md
      - scores.md
      - linking.md
  - Automate:
      - ci.md
      - python.md
  - Extend:
      - plugin-tutorial.md
      - hooks.md
      - toolkit.md
      - templates.md
  - Reference:
      - commands.md
      - bank-format.md
      - import-rules.md
      - response-rules.md
      - data.md
      - method.md
      - calibration.md
      - evidence.md
      - validation.md
      - speed.md
      - architecture.md
