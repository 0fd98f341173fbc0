#!/bin/sh
# Build the wheel from the sdist, install it in a clean environment, and use it from another folder.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

.venv/bin/python -m build --outdir "$work/dist" . >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
.venv/bin/python -m venv "$work/venv"
cd "$work"
venv/bin/python -m pip install --quiet dist/*.whl
packages=$(venv/bin/python -m zipfile -l dist/*.whl | tail -n +2 | cut -d/ -f1 | grep -v dist-info | sort -u)
[ "$packages" = icc_report ] || { echo "The wheel must hold only icc_report, not: $packages"; exit 1; }

venv/bin/icc-report init
venv/bin/icc-report build sample_items.yaml -o report.html -o report.pdf -o report.docx -o report.json
venv/bin/icc-report build sample_items.yaml -o chinese.html --language zh-CN
pdftotext report.pdf - | grep -q NUM-01
venv/bin/python -m zipfile -e report.docx word && grep -q NUM-01 word/word/document.xml
grep -q NUM-01 report.html
grep -q NUM-01 report.json
grep -q 区分度 chinese.html
echo "The wheel works."
