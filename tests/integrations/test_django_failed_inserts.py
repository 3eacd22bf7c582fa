"""After an insert that fails or meets a conflict, a Django object is as it would be with a stock key."""

import json
import sys
from pathlib import Path

import pytest
import snowmint
from harness import children
from integrations.databases import django_database
from packages.installing import from_conda

PROGRAM = Path(__file__).with_name("programs") / "failed_inserts.py"
FAILURES = [
    *["save", "force_insert", "asave", "proxy", "raw_save", "savepoint", "parent_table", "child_table", "bad_value"],
    *["interrupt", "force_update", "form", "get_or_create", "abulk_create_beside_a_given_key"],
]


def newest_django(folder):
    """A Python for the latest Django, which shows when the private methods that snowmint wraps have changed."""
    python = from_conda("python", "3.15.1") / "python"
    children.run(
        [python, "-m", "pip", "install", "--no-compile", "--target", folder, "django==6.1.4", "pymysql==1.2.4"]
    )
    (folder / "snowmint").symlink_to(Path(snowmint.__file__).parent)
    return python


@pytest.fixture(scope="module", params=["sqlite", "postgres", "mysql", "oracle_mysql", "newest_django"])
def notes(request, servers, tmp_path_factory):
    """For each scenario and kind of key, what each attempt left."""
    name, python, packages = request.param, sys.executable, tmp_path_factory.mktemp("packages")
    if name == "newest_django":
        name, python = "sqlite", newest_django(packages)
    server = servers[name]
    env = {
        "DATABASE": json.dumps(django_database(server)),
        "PYTHONPATH": str(packages),
        "SNOWMINT_STATE_DIR": str(tmp_path_factory.mktemp("state")),
    }
    try:
        return json.loads(children.run([python, PROGRAM], env=env))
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
def test_after_a_conflict_a_default_key_is_the_stored_one_or_none_and_its_object_is_new(notes, scenario):
    [ours], [stock] = notes[scenario]["default"], notes[scenario]["stock_default"]
    assert ours == stock | {"keys": [None, "free"], "states": [[True, "default"]] * 2}


@pytest.mark.parametrize("kind", ["auto", "default"])
def test_a_conflict_leaves_a_given_key(notes, kind):
    assert notes["conflict_of_a_given_key"][kind] == [12345]


@pytest.mark.parametrize("kind", ["auto", "default"])
def test_a_stored_object_can_be_saved_after_an_upsert(notes, kind):
    [saved] = notes["upsert_of_a_stored_object"][kind]
    assert (saved["outcome"], saved["rows"]) == ("done", [["taken", 1]])


def test_a_row_that_the_base_manager_hides_keeps_its_key(notes):
    assert notes["row_that_the_base_manager_hides"]["default"][0]["keys"] == ["free"]


@pytest.mark.parametrize("kind", ["auto", "default"])
def test_upload_to_sees_the_key(notes, kind):
    [[path, key]] = notes["upload"][kind]
    assert path == f"{key}/logo.png"


def test_the_save_after_an_ignored_repeat_never_overwrites(notes):
    [auto], [default] = (notes["repeated_key_that_is_ignored"][kind] for kind in ("auto", "default"))
    assert (auto["outcome"], auto["rows"]) == ("done", [["loser", 0], ["taken", 0]])
    assert (default["outcome"], default["rows"]) == ("IntegrityError", [["taken", 0]])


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
