"""`lease`, `segments`, and `generate` with a store."""

import subprocess

import pytest
from harness import children
from harness.servers import PASSWORD


def test_init_says_whether_it_made_the_namespace(snowmint, store, name):
    place = store.url, "--namespace", name
    assert "does not exist" in snowmint("lease", "list", *place).text
    assert snowmint("lease", "init", "--assume-new", *place, "--json").values == [{"namespace": name, "created": True}]
    assert "exists already" in snowmint("lease", "init", "--assume-new", *place).text
    assert snowmint("lease", "list", *place, "--json").values == []


def test_generate_leases_a_worker_and_gives_it_back(snowmint, store, name):
    env = {"SNOWMINT_STORE_URL": store.url}
    snowmint("lease", "init", "--assume-new", "--namespace", name, env=env)
    ids = []
    for lease in ("worker", f"worker={store.url}"):
        flags = "--lease", lease, "--namespace", name, "--range", "7-7", "--ttl-ms", 5_000, "-n", 5_000
        ids += map(int, snowmint("generate", "standard", *flags, env=env).lines)
    assert ids == sorted(set(ids))
    assert "worker=7 " in snowmint("decode", "--layout", "standard", ids[0]).text
    [worker] = snowmint("lease", "list", "--namespace", name, "--json", env=env).values
    assert (worker["worker"], worker["status"], worker["until"]) == (7, "released", None)
    assert snowmint("lease", "list", "--namespace", name, env=env).lines[-1].split()[:2] == ["7", "released"]


def test_a_closed_pipe_releases_the_lease(snowmint, binary, sqlite_url):
    snowmint("lease", "init", "--assume-new", sqlite_url)
    with children.started([binary, "generate", "standard", "--lease", f"worker={sqlite_url}", "-n", 10**15]) as process:
        assert process.stdout.readline()
        assert snowmint("lease", "list", sqlite_url, "--json").values[0]["status"] == "held"
        process.stdout.close()
        assert process.wait(children.PATIENCE_S) == 0
    assert snowmint("lease", "list", sqlite_url, "--json").values[0]["status"] == "released"


def test_a_new_namespace_says_why_it_waits(snowmint, sqlite_url):
    errors = snowmint("generate", "standard", "--lease", f"worker={sqlite_url}", "--timeout-ms", 1_500, status=1).errors
    assert "since it is new" in errors
    assert "--timeout-ms" in errors
    assert "[lease_unavailable]" in errors


@pytest.mark.parametrize("words", ["FLAGS -- URL order", "URL FLAGS order", "URL FLAGS -- order", "FLAGS -- order"])
def test_flags_and_two_dashes_may_stand_anywhere(snowmint, sqlite_url, words):
    env = {} if "URL" in words else {"SNOWMINT_STORE_URL": sqlite_url}
    for action, flags in [("create", "--start 1 --step 10"), ("advance", "--to 70")]:
        snowmint("segments", action, *words.replace("FLAGS", flags).replace("URL", sqlite_url).split(), env=env)
    assert snowmint("generate", "segment", "--segments", sqlite_url, "--tag", "order").lines == ["70"]


def test_a_tag_with_a_line_break_is_refused_for_that(snowmint, sqlite_url):
    assert "line break" in snowmint("segments", "advance", sqlite_url, "a\nb", "--by", 1, status=2).errors


def test_segments_count_up_from_the_start(snowmint, store, name):
    create = "segments", "create", store.url, name, "--start", 100, "--step", 10
    assert snowmint(*create, "--json").values == [{"tag": name, "start": "100", "step": 10}]
    assert "exists already" in snowmint(*create, status=2).errors
    first = snowmint("generate", "segment", "--segments", store.url, "--tag", name, "-n", 50).lines
    assert first == [str(number) for number in range(100, 150)]
    [later] = snowmint("generate", "segment", "--tag", name, "--json", env={"SNOWMINT_STORE_URL": store.url}).values
    assert int(later["id"]) >= 150


def test_offset_and_stride_pick_a_lane(snowmint, sqlite_url):
    env = {"SNOWMINT_STORE_URL": sqlite_url}
    snowmint("segments", "create", "order", "--start", 1, "--step", 10, env=env)
    lane = "--offset", 2, "--stride", 3
    assert snowmint("generate", "segment", "--tag", "order", *lane, "-n", 3, env=env).lines == ["2", "5", "8"]


def test_ordinal_reads_the_hosts_name(snowmint, binary):
    def on_host(host):
        renamed = ["unshare", "--map-root-user", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', host]
        generate = [binary, "generate", "standard", "--ordinal", "worker", "--state", "process"]
        return subprocess.run(renamed + generate, capture_output=True, text=True, timeout=children.PATIENCE_S)

    if subprocess.run("unshare --map-root-user --uts hostname web-0", shell=True, capture_output=True).returncode:
        pytest.skip("needs a UTS namespace, to give a child a host name")
    assert "worker=12 " in snowmint("decode", "--layout", "standard", stdin=on_host("web-12").stdout).text
    assert "[invalid_field]" in on_host("laptop").stderr


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("lease list", "SNOWMINT_STORE_URL"),
        ("generate standard --lease worker", "SNOWMINT_STORE_URL"),
        ("generate standard --lease URL", "the field's name"),
        ("generate standard --lease node=URL", '"node" is not a field'),
        ("generate standard --lease worker=URL --field worker=1", "twice"),
        ("generate standard --lease worker=URL --range 9-3", "LOW-HIGH"),
        ("generate standard --lease worker=URL --range 0-1024", "--range ends at 1024"),
        ("generate standard --lease worker=URL --ttl-ms -1", "--ttl-ms"),
        ("generate standard --lease worker=URL --state process", "--state"),
        ("generate standard --field worker=1 --namespace shop", "no --lease"),
        ("generate standard --field worker=1 --segments URL", "--segments has no use"),
        ("generate uuid4 --lease worker=URL", "--lease has no use"),
        ("generate segment --segments URL", "needs --tag"),
        ("generate segment --segments URL --tag order", 'no tag "order"'),
        ("generate segment --segments URL --tag order --offset 1", "--stride"),
        ("generate segment --segments URL --tag order --digits 4", "--period"),
        ("generate segment --segments URL --tag order --period day --tz +08:00", "give --zone"),
        ("segments create URL order --start 1 --step 0", "--step"),
        ("segments create URL --start 1 --step 1", "TAG is missing"),
        ("segments advance --by 1", "TAG is missing"),
    ],
)
def test_mistakes_are_explained(snowmint, sqlite_url, arguments, told):
    assert told in snowmint(*arguments.replace("URL", sqlite_url).split(), status=2).errors


@pytest.mark.parametrize(
    "arguments",
    [
        "URL",
        "help URL",
        "lease URL",
        "lease list URL URL",
        "lease list --url=URL",
        "lease list --json=URL",
        "lease list --namespace URL",
        "lease list --tz URL",
        "segments create order URL --start 1 --step 1",
        "generate URL",
        "generate standard -n URL",
        "generate standard --field worker=URL",
        "generate standard --lease URL",
        "generate standard --lease worker URL",
        "generate standard --lease worker=URL --lease worker=URL",
        "generate segment --tag URL",
        "serve URL",
        "serve --layout URL",
        "serve --segments URL --bind URL",
    ],
)
@pytest.mark.parametrize("url", ["redis://me:hunter2@127.0.0.1:port", "redis://127.0.0.1:port?password=hunter2"])
def test_a_misplaced_url_is_not_repeated(snowmint, arguments, url):
    done = snowmint(*arguments.replace("URL", url).split(), status=2)
    assert "hunter2" not in done.text + done.errors


@pytest.mark.parametrize("command", ["lease init", "lease list", "segments create", "generate", "serve"])
def test_help_shows_no_variables_value(snowmint, command):
    env = {"SNOWMINT_STORE_URL": "redis://:hunter2@127.0.0.1:port", "SNOWMINT_TOKEN": "hunter2"}
    assert "hunter2" not in snowmint(*command.split(), "--help", env=env).text


def test_a_wrong_password_is_not_shown(snowmint, servers):
    errors = snowmint("lease", "list", servers["redis"].url_with(password="hunter2"), status=1).errors
    assert "[lease_unavailable]" in errors
    assert "hunter2" not in errors
    assert PASSWORD not in errors
