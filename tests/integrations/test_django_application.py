"""An application with the REST framework, django-filter and Ninja, served from PostgreSQL to a client in Node."""

import json
import shutil
import socket
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from harness import children
from harness.servers.daemon import HOST

PROGRAMS = Path(__file__).with_name("programs")
SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": "market.db"}
# A double can't hold it.
ID = 175928847299117063
BAD_IDS = [-5, "-5", 2**63, str(2**64), 10**25, float(ID), "1.5", "1e30", "NaN", "tea", "\0", "²", True, [1], {"a": 1}]


def environment(project, database):
    settings = {"DJANGO_SETTINGS_MODULE": "market.settings", "DATABASE": json.dumps(database)}
    return settings | {"SNOWMINT_WORKER": "731", "SNOWMINT_STATE_DIR": str(project.parent)}


def manage(project, *arguments, database=SQLITE):
    return children.run([sys.executable, "-m", "django", *arguments], cwd=project, env=environment(project, database))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("market") / "project"
    shutil.copytree(PROGRAMS / "market", folder / "market")
    manage(folder, "makemigrations", "market")
    shutil.copy(folder / "market/seed.py", folder / "market/migrations/0002_seed.py")
    return folder


@pytest.fixture(scope="module")
def postgres(project, servers):
    server = servers["postgres"]
    login = {"HOST": HOST, "PORT": server.port, "USER": server.user, "PASSWORD": server.password}
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": "ids", "TEST": {"NAME": "ids"}, **login}
    manage(project, "migrate", database=database)
    yield database
    server.wipe()


@pytest.fixture(scope="module")
def ask(project, postgres):
    """Sends a request from Node. Its answer must have one of the statuses, and no number that JavaScript rounds."""
    with socket.create_server((HOST, 0)) as listener:
        application = "django.core.wsgi:get_wsgi_application()"
        command = [sys.executable, "-m", "gunicorn", "--bind", f"fd://{listener.fileno()}", application]
        env = environment(project, postgres) | {"HOME": str(project)}
        with (
            children.started(command, cwd=project, env=env, pass_fds=[listener.fileno()]),
            children.started(children.program(PROGRAMS / "client.mjs")) as node,
        ):

            def ask(path, body=None, statuses=(200, 201)):
                request = {"url": f"http://{HOST}:{listener.getsockname()[1]}{path}"}
                if body is not None:
                    request |= {"method": "POST", "body": json.dumps(body)}
                print(json.dumps(request), file=node.stdin, flush=True)
                answer = json.loads(node.stdout.readline())
                assert answer["status"] in statuses and not answer["rounded"], (request, answer)
                return answer["body"]

            yield ask


@pytest.fixture(scope="module")
def order(ask):
    customer, tag = ask("/customers/", {"tweet": str(ID)}), ask("/tags/", {})
    return ask("/orders/", {"customer": customer["id"], "referrer": str(ID), "tags": [tag["id"]], "channel": str(ID)})


def test_a_migration_names_the_field_and_no_worker(project):
    migration = (project / "market/migrations/0001_initial.py").read_text()
    assert "snowmint.django.SnowflakeAutoField(auto_created=True, primary_key=True" in migration
    assert "731" not in migration
    assert "No changes detected" in manage(project, "makemigrations", "--check")


def test_models_on_sqlite(project):
    manage(project, "test", "market")


def test_models_on_postgres(project, postgres):
    # The account may not create databases, so Django is told to keep the one that it has.
    manage(project, "test", "market", "--keepdb", database=postgres)


def test_every_key_and_relation_reaches_node_with_all_its_digits(ask, order, servers):
    stored = servers["postgres"].sql("SELECT o.id, customer_id, tag_id FROM market_order o, market_order_tags")
    key, customer, tag = stored.split()
    assert int(key) > 2**53
    fields = {"id": key, "referrer": str(ID), "channel": str(ID), "quantity": 1}
    aliases = {"pk": key, "customer_id": customer, "buyer": customer, "buyers_tweet": str(ID)}
    assert order == ask(f"/orders/{key}/") == {**fields, **aliases, "customer": customer, "tags": [tag]}
    assert ask(f"/customers/{customer}/") == {"id": customer, "tweet": str(ID), "order_set": [key]}
    assert ask("/receipts/", {"order": key}) == {"order": key}
    buyer = {"id": customer, "tweet": str(ID)}
    nested = {**fields, "customer": buyer, "referrer": buyer, "tags": [{"id": tag, "name": ""}]}
    assert ask(f"/deep/{customer}/") == {"order_set": [nested]}
    assert ask(f"/ninja/orders/{key}/") == {"id": key, "customer": customer, "tags": [tag]}


def test_an_int_or_null_is_taken_and_a_unique_id_only_once(ask):
    assert ask("/customers/", {"tweet": ID + 1})["tweet"] == str(ID + 1)
    assert ask("/customers/", {"tweet": None})["tweet"] is None
    assert list(ask("/customers/", {"tweet": str(ID + 1)}, [400])) == ["tweet"]


def test_filters_tell_neighbours_apart(ask, order):
    key = int(order["id"])
    for query in (f"id={key}", f"id__in=-1,{key}", f"id__gte={key}", f"customer={order['customer']}"):
        assert ask(f"/orders/?{query}") == [order]
    assert ask(f"/orders/?tags={order['tags'][0]}") == [order]
    assert ask(f"/orders/?id={key + 1}") == ask(f"/orders/?id__gte={key + 1}") == []


@pytest.mark.parametrize("bad", BAD_IDS, ids=ascii)
def test_no_bad_id_gives_500(ask, order, bad):
    assert list(ask("/customers/", {"tweet": bad}, [400])) == ["tweet"]
    assert list(ask("/receipts/", {"order": bad}, [400])) == ["order"]
    body = {"customer": bad, "referrer": bad, "tags": [bad], "channel": bad}
    assert ask("/orders/", body, [400]).keys() == body.keys()
    text = quote(str(bad))
    ask(f"/orders/{text}/", statuses=[404])
    ask(f"/ninja/orders/{text}/", statuses=[404, 422])
    for name in ("id", "id__in", "customer", "tags"):
        answer = ask(f"/orders/?{name}={text}", statuses=[200, 400])
        assert answer == [] or list(answer) == [name]


def integers(schema, name=None):
    """The names of the properties and parameters that an OpenAPI document calls numbers."""
    if isinstance(schema, list):
        return {found for each in schema for found in integers(each, name)}
    if not isinstance(schema, dict):
        return set()
    if schema.get("type") in ("integer", "number"):
        return {name}
    if "in" in schema and "schema" in schema:
        return integers(schema["schema"], schema["name"])
    return {
        found for key, each in schema.items() for found in integers(each, name if key in ("items", "anyOf") else key)
    }


def test_openapi_calls_only_the_quantity_a_number(ask):
    schema = ask("/schema/")
    assert integers(schema) == {"quantity"}
    properties = schema["components"]["schemas"]["Order"]["properties"]
    [path] = schema["paths"]["/orders/{id}/"]["get"]["parameters"]
    places = [path["schema"], properties["tags"]["items"], *(properties[key] for key in ("id", "customer", "referrer"))]
    assert {place["type"] for place in places} == {"string"}


def test_ninjas_openapi_calls_nothing_a_number(ask):
    schema = ask("/ninja/openapi.json")
    assert integers(schema) == set()
    assert schema["components"]["schemas"]["OrderSchema"]["properties"]["customer"]["type"] == "string"
