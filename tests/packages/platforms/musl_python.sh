#!/bin/sh
# Puts musl and a CPython that is built with it in the working folder. Both come from Debian 13, whatever this system
# is, since Debian 12's musl can't load libraries that were linked on today's Alpine.
set -eu

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
printf '%s %s trixie main\n' deb "$mirror" deb-src "$mirror" >sources.list
mkdir lists cpython
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" "$@"
}
apt update
apt download musl/trixie
apt source --download-only --tar-only python3.13
dpkg-deb --extract musl_*.deb .
tar -xf python3.13_*.orig.tar.xz -C cpython --strip-components=1

cd cpython
# musl-gcc would answer for glibc.
sed -i 's/$CC --print-multiarch/true/' configure
# It is not optimised, since that would take far longer than the checks do.
./configure --quiet CC=musl-gcc OPT=-DNDEBUG MODULE_BUILDTYPE=static --disable-test-modules --with-pkg-config=no \
  --without-mimalloc
make --silent --jobs="$(nproc)"
