"""Type-checking a TypeScript program against the built packages, and compiling it to run."""

from harness import children
from harness.places import REPO

TOOLS = REPO / "target" / "tools" / "node_modules"


def compiled(source, *options):
    """Checks a .mts file strictly, and gives the .mjs file that it becomes."""
    flags = ["--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "--lib", "esnext,dom"]
    types = ["--types", "node", "--typeRoots", TOOLS / "@types"]
    children.run([TOOLS / ".bin" / "tsc", *flags, *types, *options, source.name], cwd=source.parent)
    return source.with_suffix(".mjs")
