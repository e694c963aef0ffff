#!/bin/bash
# Runs tools/windows_checks.py with Windows Python and the Windows wheels, under Wine on a virtual display.
# Needs micromamba, which fetches Python from conda-forge. Everything is kept in .venv/wine.
set -euo pipefail
cd "$(dirname "$0")/.."
folder="$PWD/.venv/wine"
packages="$folder/python/Lib/site-packages"
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all
# Skip Wine's .NET and browser add-ons, and use Microsoft's C runtime, since numpy needs functions that Wine's lacks.
export WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b"

if [ ! -e "$folder/python/python.exe" ]; then
  command -v micromamba >/dev/null || { echo "Please install micromamba, which fetches Windows Python." >&2; exit 1; }
  micromamba create --yes --quiet --platform win-64 --prefix "$folder/python" --channel conda-forge python=3.11
fi

install() {
  .venv/bin/pip install --quiet --upgrade --no-compile --target "$packages" \
    --platform win_amd64 --python-version 3.11 --only-binary :all: "$@"
}
rm -rf "$folder/dist"
.venv/bin/python -m build --outdir "$folder/dist" >"$folder/build.log" 2>&1 || { cat "$folder/build.log"; exit 1; }
if cmp -s pyproject.toml "$folder/pyproject.toml"; then
  install --no-deps "$folder"/dist/*.whl
else
  # pip evaluates environment markers for this machine, so it would leave out colorama, which typer needs on Windows.
  install "$folder"/dist/*.whl colorama
  cp pyproject.toml "$folder"
fi

# Wheels written in Rust get random bytes from bcryptprimitives.dll, which Wine 8.0 lacks. Forward to the older function.
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/forward.def"
ld -m i386pep --shared --entry 0 -o "$folder/python/bcryptprimitives.dll" "$folder/forward.def"

# Windows Python fails to start under Wine when a standard stream is a plain file, so all three are pipes.
true | xvfb-run --auto-servernum sh -c 'wine "$@"; status=$?; wineserver --wait; exit $status' sh \
  "$folder/python/python.exe" "${1:-tools/windows_checks.py}" 2>&1 | cat
