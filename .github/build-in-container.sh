#!/bin/sh
# Builds and tries the Linux packages. Run it as root, from the repository, in almalinux:8 or alpine.
set -eu

if command -v apk >/dev/null; then
  apk add --no-cache bash build-base curl git nodejs npm patchelf python3
else
  dnf module enable --assumeyes nodejs:20
  dnf install --assumeyes findutils gcc git nodejs npm python3.11 python3.11-pip tar
  ln -s /usr/bin/python3.11 /usr/local/bin/python3
fi
curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
  sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
export PATH="$HOME/.cargo/bin:$PATH"
# The mounted checkout belongs to the runner's user.
git config --global --add safe.directory "$PWD"

cargo xtask dist python node
.github/try-packages.sh
.github/free-threaded.sh
