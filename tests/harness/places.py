"""Where `cargo xtask test` puts the built packages, and where the published vectors are."""

from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
DIST = REPO / "dist"
NODE_MODULES = REPO / "target" / "node" / "node_modules"
# The frameworks and test runners that users have beside snowmint.
APPLICATION_MODULES = REPO / "target" / "applications" / "node_modules"
SHARED = REPO.parent / "shared"
