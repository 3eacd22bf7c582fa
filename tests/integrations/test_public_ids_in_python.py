"""Public IDs in FastAPI, in Django's URLs and in the REST framework."""

import copy
import pickle
import re
import uuid
from pathlib import Path
from typing import Annotated, Any

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from harness import children
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from snowmint import IdCodec, Layout, is_uuid
from snowmint.pydantic import PublicId

KEY, ID, USER = "a-key-for-these-tests-0123456789-abcdef", 175928847299117063, uuid.UUID(int=7)
orders, users, lines = IdCodec("ord", KEY), IdCodec("user", KEY, kind="uuid"), IdCodec.plain("line")
TEXT = orders.encode(ID)
BAD = [str(ID), users.encode(USER), TEXT[:-1], TEXT.upper(), "ord_" + "0" * 26, "ord_" + "z" * 3_000, "%00", "é"]

OrderId = Annotated[int, PublicId(orders)]
UserId = Annotated[uuid.UUID, PublicId(users)]


class Refund(BaseModel):
    order: OrderId
    others: list[OrderId] = []
    user: UserId | None = None


class Order(BaseModel):
    id: Annotated[int, PublicId(orders, from_key=True)]
    user: UserId


app = FastAPI()
client = TestClient(app)


@app.get("/orders/{id}", response_model=Order)
def read_order(id: OrderId):
    return {"id": id + 1, "user": USER}


@app.get("/lines")
def read_line(id: Annotated[int, PublicId(lines)]) -> int:
    return id


@app.post("/refunds")
def refund(body: Refund) -> Refund:
    assert (body.order, body.others, body.user) == (ID, [ID], USER)
    return body


def test_a_path_gives_the_key_and_a_response_shows_the_public_id():
    assert client.get(f"/orders/{TEXT}").json() == {"id": orders.encode(ID + 1), "user": users.encode(USER)}


def test_a_body_goes_round():
    body = {"order": TEXT, "others": [TEXT], "user": users.encode(USER)}
    assert client.post("/refunds", json=body).json() == body


@pytest.mark.parametrize("text", BAD, ids=range(len(BAD)))
def test_a_bad_id_in_a_path_is_the_clients_error(text):
    reply = client.get(f"/orders/{text}")
    assert (reply.status_code, reply.json()["detail"][0]["type"]) == (422, "invalid_id")


@pytest.mark.parametrize("body", [{"order": value} for value in (ID, 1, str(ID), None, True, [TEXT], 1.5)])
def test_a_client_cannot_send_the_tables_key_instead(body):
    assert client.post("/refunds", json=body).status_code == 422
    assert client.post("/refunds", json={"order": TEXT, "user": str(USER)}).status_code == 422


def test_a_key_that_no_bigint_holds_is_refused():
    replies = [client.get("/lines", params={"id": lines.encode(key)}) for key in (2**63 - 1, 2**63)]
    assert [reply.status_code for reply in replies] == [200, 422]


def test_the_annotated_type_may_be_nullable_and_keeps_its_checks():
    adapter = TypeAdapter(Annotated[int | None, Field(gt=100), PublicId(orders)])
    assert [adapter.dump_python(adapter.validate_python(each), mode="json") for each in (None, TEXT)] == [None, TEXT]
    for mode in ("validation", "serialization"):
        assert [each["type"] for each in adapter.json_schema(mode=mode)["anyOf"]] == ["string", "null"]
    with pytest.raises(ValidationError, match="greater than 100"):
        adapter.validate_python(orders.encode(7))


def test_django_ninjas_way_of_dumping_gets_the_public_id():
    assert TypeAdapter(OrderId).dump_python(ID, context={"request": None, "response_status": 200}) == TEXT


ShownOrder = Annotated[int, PublicId(orders, from_key=True)]


class Basket(BaseModel):
    id: ShownOrder
    parent: ShownOrder | None
    nothing: Annotated[int | None, PublicId(orders, from_key=True)] = None
    others: list[ShownOrder]
    user: Annotated[uuid.UUID, PublicId(users, from_key=True)]


class Shelf(BaseModel):
    basket: Basket
    anything: Any


BASKET = Basket(id=ID, parent=TEXT, others=[ID], user=USER)
SHOWN = {"id": TEXT, "parent": TEXT, "nothing": None, "others": [TEXT], "user": users.encode(USER)}


@app.get("/dumped")
def dumped():
    return BASKET.model_dump()


@pytest.mark.parametrize("mode", ["python", "json"])
@pytest.mark.parametrize("as_any", [False, True])
def test_every_dump_of_a_response_has_the_public_id(mode, as_any):
    shelf = copy.deepcopy(Shelf(basket=BASKET, anything=BASKET.id))
    assert shelf.model_dump(mode=mode, serialize_as_any=as_any) == {"basket": SHOWN, "anything": TEXT}
    assert str(ID) not in shelf.model_dump_json(serialize_as_any=as_any)


def test_a_route_may_return_a_dump():
    assert client.get("/dumped").json() == SHOWN


def test_code_still_sees_the_key_and_a_request_dumps_it():
    assert (BASKET.id, str(BASKET.id), BASKET.user) == (ID, str(ID), USER)
    assert pickle.loads(pickle.dumps(BASKET)).model_dump() == SHOWN
    assert Refund(order=TEXT).model_dump() == {"order": ID, "others": [], "user": None}


def test_openapi_does_not_describe_the_codec():
    assert not re.search(r"codec|snowmint|\bkey", client.get("/openapi.json").text, re.IGNORECASE)


def test_openapi_says_string():
    schema = client.get("/openapi.json").json()
    found = [schema["paths"]["/orders/{id}"]["get"]["parameters"][0]["schema"]]
    for name, model in schema["components"]["schemas"].items():
        found += [model["properties"][key] for key in ("id", "order") if key in model["properties"]]
        assert "integer" not in str(model) or "Validation" in name
    assert len(found) >= 3
    assert {(each["type"], each["pattern"]) for each in found} == {("string", "^ord_[0-9a-hjkmnp-tv-z]{26}$")}


def test_django_and_the_rest_framework():
    children.run(children.program(Path(__file__).with_name("programs") / "django_edges.py"))


def test_a_check_swallows_an_objects_errors():
    class Broken:
        @property
        def __class__(self):
            raise RuntimeError

    assert [check(Broken()) for check in (orders.is_valid, Layout("standard").is_valid, is_uuid)] == [False] * 3
