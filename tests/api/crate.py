"""Lists the Rust crate's API from its documentation, which leaves out what is hidden or private."""

import functools
import html
import re
import subprocess

from harness.places import REPO
from harness.prerequisites import tool

PAGES = REPO / "target" / "doc" / "snowmint"
# Everything after this is the standard library's doing, and changes with the compiler.
BLANKET = 'id="blanket-implementations"'
AUTO_TRAITS = 'id="synthetic-implementations"'


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split()).replace("( ", "(").replace(", )", ")")


@functools.cache
def pages():
    """The page of each public item, by its kind and name."""
    command = [tool("cargo"), "doc", "--quiet", "--locked", "--no-deps", "--package=snowmint", "--features=async"]
    subprocess.run([*command, "--target-dir=target"], cwd=REPO, check=True)
    files = re.findall(r'<li><a href="((\w+)\.(\w+)\.html)"', (PAGES / "all.html").read_text())
    return {(kind, name): (PAGES / file).read_text().partition(BLANKET)[0] for file, kind, name in files}


def surface():
    manifest = (REPO / "native" / "Cargo.toml").read_text().partition("[features]")[2].partition("\n\n")[0]
    yield from (f"feature {name}" for name in re.findall(r"^(\w+) =", manifest, re.MULTILINE))
    for (kind, name), page in pages().items():
        written, _, automatic = page.partition(AUTO_TRAITS)
        declaration = plain(re.search(r'<pre class="rust item-decl">(.*?)</pre>', written, re.DOTALL)[1])
        # Members may be added, so each is a fact of its own.
        yield declaration if kind in {"fn", "type"} else re.split(r" ?[{(]", declaration)[0]
        if name == "Uuid":
            continue
        own, _, traits = written.partition('id="trait-implementations"')
        members = re.findall(
            r'<h[34] class="code-header">(.*?)</h[34]>|<span id="structfield.*?<code>(.*?)</code>', own, re.S
        )
        yield from (f"{name}: {text}" for member in members if not (text := plain("".join(member))).startswith("impl"))
        implemented = map(plain, re.findall(r'<h3 class="code-header">(.*?)</h3>', traits + automatic))
        yield from (line for line in implemented if not re.search(r"Structural|Freeze|Unpin|Unwind", line))
