"""Public IDs in TypeScript's types, and through Standard Schema. The checks are in programs/edges.mts."""

from pathlib import Path

import pytest
from harness import children, typescript


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_hono_trpc_and_zod_take_a_codec_or_a_layout(package, npm_folder):
    source = (Path(__file__).with_name("programs") / "edges.mts").read_text()
    (npm_folder / "edges.mts").write_text(source.replace('from "snowmint"', f'from "{package}"'))
    children.run(children.program(typescript.compiled(npm_folder / "edges.mts")))
