"""The Linux packages in dist/ ask for nothing that glibc 2.28 lacks."""

import platform
import re
import tarfile
import zipfile

import pytest
from harness import children
from harness.places import DIST
from harness.prerequisites import tool
from packages import installing

OLDEST = (2, 28)
SYSTEM_LIBRARIES = {"libc.so.6", "libdl.so.2", "libgcc_s.so.1", "libm.so.6", "libpthread.so.0", "librt.so.1"}

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs Linux with glibc")


@pytest.fixture(scope="module", params=["wheel", "tarball", "platform package"])
def library(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "library.so"
    if request.param == "wheel":
        with zipfile.ZipFile(installing.wheel()) as archive:
            [name] = [name for name in archive.namelist() if name.endswith(".so")]
            path.write_bytes(archive.read(name))
    else:
        [packed] = [installing.TARBALL] if request.param == "tarball" else DIST.glob("registry/snowmint-linux-*.tgz")
        with tarfile.open(packed) as archive:
            [name] = [name for name in archive.getnames() if name.endswith(".node")]
            path.write_bytes(archive.extractfile(name).read())
    return path


def readelf(option, library):
    return children.run([tool("readelf"), "--wide", option, library], env={"LC_ALL": "C"})


def required_symbols(library):
    """Each name and version that must be found for the library to load. A weak symbol may be absent."""
    return re.findall(r"GLOBAL +DEFAULT +UND (\w+)@?(\S*)", readelf("--dyn-syms", library))


def test_the_wheel_is_tagged_for_it():
    assert "-manylinux_{}_{}_".format(*OLDEST) in installing.wheel().name


def test_no_later_version_is_needed(library):
    versions = re.findall(r"Name: GLIBC_(\S+)", readelf("--version-info", library))
    assert max(tuple(map(int, version.split("."))) for version in versions) <= OLDEST


def test_only_pythons_own_functions_are_left_undefined(library):
    """The linker gives no version to a name that it found nowhere."""
    unversioned = [name for name, version in required_symbols(library) if not version]
    assert [name for name in unversioned if not name.startswith(("Py", "_Py"))] == []


def test_only_libraries_that_every_system_has_are_needed(library):
    needed = re.findall(r"Shared library: \[(.+)\]", readelf("--dynamic", library))
    assert "libc.so.6" in needed
    assert {name for name in needed if not name.startswith("ld-linux")} <= SYSTEM_LIBRARIES


def test_the_linker_put_in_no_unwinder_or_memcpy_of_its_own(library):
    """glibc ends threads with the system's unwinder, and picks its `memcpy` to suit the processor."""
    assert {"_Unwind_Resume", "_Unwind_GetIPInfo", "memcpy", "memset"} <= dict(required_symbols(library)).keys()
