#!/bin/sh
# Builds and tries the Linux packages. Run it as root, from the repository, in almalinux:8 or alpine.
set -eu

if command -v apk >/dev/null; then
  apk add --no-cache bash build-base curl git nodejs npm python3
  # A musllinux wheel may not rely on libgcc_s, so maturin would copy it into the wheel, under the GPL. This links
  # its unwinder statically instead, which GCC's runtime exception allows with no notice. With no patchelf here,
  # maturin fails rather than copy any library.
  echo 'INPUT(-lgcc_eh -lgcc)' >"$(dirname "$(gcc -print-libgcc-file-name)")/libgcc_s.so"
else
  dnf module enable --assumeyes nodejs:20
  dnf install --assumeyes findutils gcc git gzip nodejs npm python3.11 python3.11-pip tar
  ln -s /usr/bin/python3.11 /usr/local/bin/python3
fi
curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
  sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
export PATH="$HOME/.cargo/bin:$PATH"
# The mounted checkout belongs to the runner's user.
git config --global --add safe.directory "$PWD"
# snowmint refuses a fixed worker whose default state folder is on a container's own layer.
export SNOWMINT_STATE_DIR=/var/lib/snowmint

cargo xtask dist python node
.github/try-packages.sh
.github/free-threaded.sh
