"""The wasm build generates and decodes under each tool, with no plugin, no configuration and no init call."""

import contextlib
import http.client
import json
import re
import shutil
import socket
import subprocess
import time

import pytest
from bench import wasm_size
from conformance import runtimes, verdict
from conformance.test_cases import CASES
from harness import children
from harness.servers.daemon import HOST, free_port
from packages.bundlers.building import ISOLATED, TOOLS, VITE, built_by_esbuild, built_by_vite, built_by_webpack, choose

SNOWFLAKES = {"worker": 7, "time": "2016-04-30T11:18:25.796Z"}
# From RFC 9562, appendix A.4.
UUIDS = {"version": 7, "named": "2ed6657d-e927-568b-95e1-2665a8aea6a2"}
BOTH = {**SNOWFLAKES, **UUIDS, "refusal": "invalid_id"}

TABLES = {"preset": "discord", "quoted": True}
SCHEMA = {"id": "ord_04w86bb0g4007", "lengths": [36, 21], "padded": False}
# Each app of programs/site, with its report and the number of wasm modules that it needs.
APPS = {
    "layouts": (1462015105796, 1),
    "schema": (SCHEMA, 2),
    "others": ({"kind": "objectid", "restored": True, "refusal": "invalid_time"}, 1),
    "tables": (TABLES, 2),
    "table-methods": (TABLES, 2),
    "columns": ([1462015105796, 1350508407000], 2),
    "moduleless": ('"1"', 0),
    "mixed": ({"shared": True, "version": 4}, 3),
    "lazy": ({"worker": 7, "sorted": True}, 2),
    "threaded": (BOTH, 3),
}


def in_both(report):
    return {"chromium": report, "firefox": report}


each_bundler = pytest.mark.parametrize("build", [built_by_vite, built_by_webpack])


def modules_in(folder):
    """Counts the .wasm files of a build, and the strings long enough to hold one."""
    scripts = "\n".join(path.read_text() for path in folder.rglob("*.js"))
    strings = [text for text in re.split("[\"'`]", scripts) if len(text) > 20_000]
    return len(strings) + len(list(folder.rglob("*.wasm")))


@contextlib.contextmanager
def listening(command, port, project):
    with children.started(command, cwd=project, env=ISOLATED) as server:
        deadline = time.monotonic() + children.PATIENCE_S
        while True:
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
                break
            assert server.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
            time.sleep(0.05)
        yield


@each_bundler
@pytest.mark.parametrize("app", APPS)
def test_a_build_works_and_holds_each_module_it_needs_once(project, site, shown_at, build, app):
    choose(project, app)
    report, modules = APPS[app]
    assert (shown_at(f"{site}/{build(project)}"), modules_in(project / "dist")) == (in_both(report), modules)


@pytest.mark.parametrize("app", ["schema", "mixed"])
def test_it_works_under_esbuild(project, site, shown_at, app):
    choose(project, app)
    report, modules = APPS[app]
    assert (shown_at(f"{site}/{built_by_esbuild(project)}"), modules_in(project / "dist")) == (in_both(report), modules)


def test_the_file_that_a_page_shares_runs_on_the_server(project):
    program = 'console.log(JSON.stringify((await import("./schema.js")).report()))'
    (project / "package.json").unlink()
    (project / "package.json").write_text('{"type": "module"}')
    assert json.loads(children.run(["node", "--input-type=module", "--eval", program], cwd=project)) == SCHEMA


POLICY = """<meta http-equiv="Content-Security-Policy" content="script-src 'self'">"""
LEASE = "Lease needs snowmint's addon"


@pytest.mark.parametrize(
    ("start", "causes"),
    [
        ("", [None, LEASE, "import and call layoutSql"]),
        (POLICY, ["'wasm-unsafe-eval'", LEASE, "'wasm-unsafe-eval'"]),
        ("<script>delete WebAssembly; delete TextDecoder</script>", ["no WebAssembly", LEASE, "no WebAssembly"]),
    ],
    ids=["a usual page", "a strict policy", "no WebAssembly"],
)
def test_what_cannot_work_fails_at_its_call_and_names_the_cause(project, site, shown_at, start, causes):
    choose(project, "refusals")
    page = project / built_by_vite(project)
    page.write_text(page.read_text().replace("<!doctype html>", f"<!doctype html>{start}"))
    for refusals in shown_at(f"{site}/dist/index.html").values():
        for refusal, cause in zip(refusals, causes, strict=True):
            assert re.match(f"unsupported_runtime: .*{cause}", refusal) if cause else refusal is None


@each_bundler
def test_a_minified_build_passes_the_conformance_set(project, site, shown_at, build):
    cases = [case for case in CASES if runtimes.applies(case, "wasm-in-chromium")]
    (project / "cases.json").write_text(json.dumps(cases))
    shutil.copy(runtimes.HERE / "runner.mjs", project)
    choose(project, "conforming")
    for browser, report in shown_at(f"{site}/{build(project)}").items():
        outcomes = zip(cases, report, strict=True)
        assert [fault for case, outcome in outcomes for fault in verdict.faults(case, outcome, "wasm")] == [], browser


@pytest.mark.parametrize("app", wasm_size.LIMITS)
def test_an_app_stays_within_its_size(app):
    assert wasm_size.measure(app) <= wasm_size.LIMITS[app]


def test_bundlers_get_the_same_names_as_a_script(project):
    program = "for (const path of process.argv.slice(1)) console.log(Object.keys(await import(path)).join())"
    entries = [f"./node_modules/snowmint-wasm/dist/{entry}" for entry in ("index.mjs", "bundlers/index.mjs")]
    command = ["node", "--input-type=module", "--eval", program, *entries]
    whole, in_parts = subprocess.check_output(command, cwd=project, text=True).split()
    assert in_parts == whole


@pytest.mark.parametrize(("app", "report"), [("schema", SCHEMA), ("threaded", BOTH)])
def test_it_works_under_vites_dev_server(project, shown_at, app, report):
    choose(project, app)
    port = free_port()
    with listening([VITE, f"--host={HOST}", f"--port={port}", "--strictPort"], port, project):
        assert shown_at(f"http://{HOST}:{port}/") == in_both(report)


def test_it_works_from_a_module_script_with_no_build(project, site, shown_at):
    choose(project, "both")
    assert shown_at(f"{site}/module.html") == in_both(BOTH)


def test_a_classic_script_defines_the_global_snowmint(site, shown_at):
    assert shown_at(f"{site}/classic.html") == in_both(SNOWFLAKES | UUIDS)


def test_it_works_in_workerd(project):
    # As wrangler bundles: with these conditions, and each .wasm file kept as a module beside the script.
    flags = ["--bundle", "--format=esm", "--conditions=workerd,worker,browser", "--loader:.wasm=copy"]
    children.run([TOOLS / ".bin" / "esbuild", "edge.js", *flags, "--outdir=dist"], cwd=project, env=ISOLATED)
    modules = "".join(f', (name = "{path.name}", wasm = embed "{path.name}")' for path in project.glob("dist/*.wasm"))
    port = free_port()
    (project / "dist" / "config.capnp").write_text(f"""
        using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (
          services = [(name = "main", worker = (
            modules = [(name = "edge.js", esModule = embed "edge.js"){modules}],
            compatibilityDate = "2025-01-01",
          ))],
          sockets = [(name = "http", address = "{HOST}:{port}", http = (), service = "main")],
        );
    """)
    with (
        listening([TOOLS / ".bin" / "workerd", "serve", "dist/config.capnp"], port, project),
        contextlib.closing(http.client.HTTPConnection(HOST, port, timeout=children.PATIENCE_S)) as connection,
    ):
        connection.request("GET", "/")
        assert json.load(connection.getresponse()) == BOTH
