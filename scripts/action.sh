#!/usr/bin/env bash
# The GitHub Action's work. Its inputs arrive as variables, so that none is read as a command.
set -euo pipefail
install=("$GITHUB_ACTION_PATH") check=(--format github) build=()
while read -r plugin; do [ -z "$plugin" ] || install+=("$plugin"); done <<<"$PLUGINS"
while read -r output; do [ -z "$output" ] || build+=(-o "$output"); done <<<"$OUTPUTS"
[ -z "$FAIL_ON" ] || check+=(--fail-on "$FAIL_ON")
while read -r file; do
    [ -n "$file" ] || continue
    check+=(--decisions "$file")
    [ ${#build[@]} = 0 ] || build+=(--decisions "$file")
done <<<"${DECISIONS:-}"
case "$REDACT" in
    [Ff]alse | "") ;;
    [Tt]rue) [ ${#build[@]} = 0 ] || build+=(--redact) ;;
    *) echo "::error::redact must be true or false."; exit 2 ;;
esac

venv="$RUNNER_TEMP/icc-report"
"$PYTHON" -m venv "$venv"
"$venv/bin/python" -m pip install --quiet "${install[@]}"
"$venv/bin/icc-report" check "${check[@]}" -- "$BANK"
if grep -qi '\.pdf *$' <<<"$OUTPUTS"; then "$GITHUB_ACTION_PATH/scripts/system-packages.sh" pdf; fi
[ ${#build[@]} = 0 ] || "$venv/bin/icc-report" build "${build[@]}" -- "$BANK"
