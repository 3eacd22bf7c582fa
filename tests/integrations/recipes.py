"""The manual's code, for tests that run it as it is printed."""

import re
import textwrap

from harness.places import REPO


def recipes(page, heading):
    section = (REPO / "docs" / page).read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    return [textwrap.dedent(block) for block in re.findall(r"```\w+\n(.*?\n) *```", section, re.DOTALL)]
