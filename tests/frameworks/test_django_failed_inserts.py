"""After an insert that fails or meets a conflict, a Django object is as it would be with a stock key."""

import json
from pathlib import Path

import pytest
from harness import children
from harness.servers.daemon import HOST

PROGRAM = Path(__file__).with_name("programs") / "failed_inserts.py"
FAILURES = [
    *["save", "force_insert", "asave", "proxy", "raw_save", "savepoint", "parent_table", "child_table", "bad_value"],
    *["interrupt", "force_update", "form", "get_or_create", "abulk_create_beside_a_given_key"],
]


@pytest.fixture(scope="module", params=["sqlite", "postgres", "mysql", "oracle_mysql"])
def notes(request, servers, tmp_path_factory):
    """For each scenario and kind of key, what each attempt left."""
    server = servers[request.param]
    if server.family == "sqlite":
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(server.file)}
    else:
        engine = {"postgres": "postgresql", "mysql": "mysql"}[server.family]
        login = {"HOST": HOST, "PORT": server.port, "USER": server.user, "PASSWORD": server.password}
        database = {"ENGINE": f"django.db.backends.{engine}", "NAME": "ids", **login}
    env = {"DATABASE": json.dumps(database), "SNOWMINT_STATE_DIR": str(tmp_path_factory.mktemp("state"))}
    try:
        return json.loads(children.run(children.program(PROGRAM), env=env))
    finally:
        server.wipe()


@pytest.mark.parametrize("kind", ["auto", "default"])
@pytest.mark.parametrize("scenario", FAILURES)
def test_a_failure_and_its_retry_leave_what_a_stock_key_does(notes, scenario, kind):
    assert notes[scenario][kind][0]["outcome"] != "done"
    assert notes[scenario][kind] == notes[scenario][f"stock_{kind}"]


@pytest.mark.parametrize("kind", ["auto", "default"])
def test_a_failed_batch_takes_the_others_with_it_and_the_retry_gives_every_key(notes, kind):
    failed, retried = notes["bulk_create_in_batches"][kind]
    assert failed == notes["bulk_create_in_batches"][f"stock_{kind}"][0]
    # A stock key stays None on MySQL, which returns none.
    assert (retried["keys"], retried["states"]) == (list("abcde"), [[False, "default"]] * 5)


@pytest.mark.parametrize("scenario", ["update_conflicts", "ignore_conflicts"])
def test_after_a_conflict_an_auto_key_is_as_a_stock_one(notes, scenario):
    assert notes[scenario]["auto"] == notes[scenario]["stock_auto"]


@pytest.mark.parametrize("scenario", ["update_conflicts", "ignore_conflicts"])
def test_after_a_conflict_a_default_key_is_the_stored_one_or_none(notes, scenario):
    [ours], [stock] = notes[scenario]["default"], notes[scenario]["stock_default"]
    assert ours == stock | {"keys": [None, "free"]}


@pytest.mark.parametrize(
    ("scenario", "kind"),
    [
        ("repeated_key", "auto"),
        *((name, kind) for name in ("repeated_key_in_bulk", "repeated_key_for_a_copy") for kind in ("auto", "default")),
    ],
)
def test_the_retry_of_a_repeated_key_inserts(notes, scenario, kind):
    failed, retried = notes[scenario][kind]
    assert (failed["outcome"], failed["keys"]) == ("IntegrityError", [None])
    assert (retried["keys"], retried["rows"]) == (["loser"], [["loser", 0], ["taken", 0]])


def test_a_repeated_key_that_an_object_was_made_with_never_overwrites(notes):
    left = [(note["outcome"], note["rows"]) for note in notes["repeated_key"]["default"]]
    assert left == [("IntegrityError", [["taken", 0]])] * 2
