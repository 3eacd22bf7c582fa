#!/usr/bin/env bash
# Installs the wheel and the registry's npm packages from dist/ into an empty folder, and uses them there.
# The test suite needs Linux and several servers; this runs on every platform that has a package. Host state goes where a
# user's would, so set SNOWMINT_STATE_DIR to keep it out of your account's folder.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
project=$(mktemp -d)
trap 'cd "$repo"; rm -rf "$project"' EXIT
cd "$project"
cp "$repo"/tests/packages/programs/use.* .

# On Windows, python3 is a link through which venv fails.
if [ "${OS-}" = Windows_NT ]; then system_python=python; else system_python=python3; fi
"$system_python" -m venv venv
programs=venv/bin
[ -d "$programs" ] || programs=venv/Scripts
"$programs/python" -m pip install --no-index "$repo"/dist/*.whl
from_python=$("$programs/python" use.py)

echo '{"private": true}' >package.json
npm install --offline --no-audit --no-fund "$repo"/dist/registry/*.tgz
from_node=$(node use.mjs)
node use.cjs

# Each package's command decodes the other's ID.
"$programs/snowmint" decode --layout standard "${from_node%$'\r'}" | grep "worker=7 "
node_modules/.bin/snowmint decode --layout standard "${from_python%$'\r'}" | grep "worker=7 "

NODE_PATH="$project/node_modules" "$programs/python" "$repo/tests/packages/platforms/check.py"
