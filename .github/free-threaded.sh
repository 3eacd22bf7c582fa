#!/usr/bin/env bash
# Builds and tests a wheel for each free-threaded CPython. They come from uv, which has them for musl too.
set -euo pipefail
cd "$(dirname "$0")/.."

# On Windows, python3 is a link through which venv fails.
if [ "${OS-}" = Windows_NT ]; then system_python=python; else system_python=python3; fi
"$system_python" -m venv target/uv
programs=target/uv/bin
[ -d "$programs" ] || programs=target/uv/Scripts
"$programs/python" -m pip install --quiet --requirement .github/requirements.txt

for version in 3.14t 3.15t; do
  "$programs/uv" python install --no-bin "$version"
  python=$("$programs/uv" python find --no-project --managed-python "$version")
  cargo xtask free-threaded "${python%$'\r'}"
done
