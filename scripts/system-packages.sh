#!/bin/sh
# Install the Debian packages for a purpose (demo, pdf or test), or say what to install.
set -eu

needed="libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core"
[ "$1" = demo ] || needed="$needed fonts-noto-cjk"
[ "$1" = test ] && needed="$needed poppler-utils git fonts-liberation fonts-liberation2"
[ "$1" = test ] && needed="$needed chromium chromium-headless-shell firefox-esr"
"${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null || needed="$needed python3 python3-venv"

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Install your system's equivalents of these, if you have not: $needed" >&2
    exit 0
fi

missing=""
for package in $needed; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=""
elif sudo -n true 2>/dev/null; then
    as_root="sudo"
else
    echo "Some system packages are missing. Run this, then make again:" >&2
    echo "    sudo apt-get update && sudo apt-get install$missing" >&2
    exit 1
fi
$as_root apt-get update -qq
# Inter is the report's first choice of font; others do without it.
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing fonts-inter
