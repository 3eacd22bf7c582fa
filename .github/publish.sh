#!/usr/bin/env bash
# Publishes the crates, and the packages in dist/, to each registry that has credentials. Run it from the repository.
# What a registry already holds is passed over, so a run that failed half way can be repeated.
set -euo pipefail

say() { echo "$1" | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"; }

if [[ ${GITHUB_EVENT_NAME:-} != push || ${GITHUB_REF_TYPE:-} != tag ]]; then
  say "Nothing was published: only pushing a version tag does that."
  exit
fi
python3 .github/check_versions.py "$GITHUB_REF_NAME"
version=${GITHUB_REF_NAME#v}

# The platforms' packages go first, since an install of snowmint silently skips one that is missing.
main=dist/registry/snowmint-$version.tgz
platforms=$(tar -xOf "$main" package/package.json |
  python3 -c 'import json, sys; print(*json.load(sys.stdin)["optionalDependencies"])')
tarballs=()
for platform in $platforms; do tarballs+=("dist/registry/$platform-$version.tgz"); done
tarballs+=("$main" "dist/snowmint-wasm-$version.tgz")
for_python=(dist/snowmint-"$version"-*.whl dist/free-threaded/snowmint-"$version"-*.whl "dist/snowmint-$version.tar.gz")
for file in "${tarballs[@]}" "${for_python[@]}"; do
  if [[ ! -f $file ]]; then
    say "Nothing was published: $file is missing."
    exit 1
  fi
done

publish_crates() {
  for crate in snowmint-core snowmint-stores snowmint; do
    # Inside the workspace, cargo would describe its own crate. The workflow has built the packaged crates already.
    (cd / && cargo info --quiet "$crate@$version" &>/dev/null) || cargo publish --locked --no-verify --package "$crate"
  done
}

publish_to_pypi() {
  TWINE_USERNAME=__token__ TWINE_PASSWORD=$PYPI_TOKEN twine upload --non-interactive --skip-existing "${for_python[@]}"
}

publish_to_npm() {
  if [[ -n ${NODE_AUTH_TOKEN:-} ]]; then
    registry=$(npm config get registry)
    NPM_CONFIG_USERCONFIG=$(mktemp)
    export NPM_CONFIG_USERCONFIG
    # npm fills in the variable, so the token is never written down.
    echo "${registry#*:}:_authToken=\${NODE_AUTH_TOKEN}" >"$NPM_CONFIG_USERCONFIG"
  fi
  for tarball in "${tarballs[@]}"; do
    [[ -z $(npm view "$(basename "$tarball" "-$version.tgz")@$version" version 2>/dev/null) ]] || continue
    # Trusted publishing refuses a package that doesn't name the repository that it came from.
    folder=$(mktemp -d)
    tar -xzf "$tarball" -C "$folder" --strip-components=1
    npm --prefix "$folder" pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
    npm publish "$folder" --access public
    rm -rf "$folder"
  done
}

if [[ -n ${CARGO_REGISTRY_TOKEN:-} ]]; then
  publish_crates
  say "The crates are published at $version."
else
  say "No crate was published: the secret CARGO_REGISTRY_TOKEN is not set."
fi

if [[ -n ${PYPI_TOKEN:-} ]]; then
  publish_to_pypi
  say "The wheels and the sdist are published at $version."
else
  say "Nothing was published to PyPI: the secret PYPI_TOKEN is not set."
fi

if [[ -n ${NODE_AUTH_TOKEN:-} || ${NPM_TRUSTED_PUBLISHING:-} == true ]]; then
  publish_to_npm
  say "The npm packages are published at $version."
else
  say "Nothing was published to npm: neither the secret NPM_TOKEN nor the variable NPM_TRUSTED_PUBLISHING is set."
fi
