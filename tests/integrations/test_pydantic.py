"""The Pydantic type, alone and in FastAPI."""

from typing import Annotated

import pytest
from fastapi import FastAPI, Path, Query
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from snowmint import SnowmintError, format_id
from snowmint.pydantic import SnowflakeId

# A double can't hold it.
ID = 175928847299117063


class Order(BaseModel):
    id: SnowflakeId
    parent: SnowflakeId | None = None


app = FastAPI()


@app.put("/orders/{id}")
def echo(id: SnowflakeId, order: Order) -> Order:
    return Order(id=id + 1, parent=order.id)


@app.get("/orders/{id}/beside")
def beside(id: Annotated[SnowflakeId, Path()], others: Annotated[list[SnowflakeId], Query()]) -> list[SnowflakeId]:
    return [id, *others]


client = TestClient(app)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("value", [ID, str(ID)], ids=["int", "text"])
def test_it_is_an_int_in_python_and_text_in_json(value, strict):
    order = Order.model_validate({"id": value}, strict=strict)
    assert order.model_dump() == {"id": ID, "parent": None}
    assert order.model_dump_json() == f'{{"id":"{ID}","parent":null}}'
    assert Order.model_validate_json(order.model_dump_json(), strict=strict) == order
    assert Order.model_validate_json(f'{{"id":{ID}}}', strict=strict) == order


@pytest.mark.parametrize("value", [float(ID), 1.0, True, -1, 2**64, "", "1e3", "{tea}", None, [1]], ids=repr)
def test_a_refusal_has_snowmints_code_and_message(value):
    with pytest.raises(SnowmintError) as expected:
        format_id(value, "decimal")
    with pytest.raises(ValidationError) as caught:
        Order(id=value)
    [error] = caught.value.errors()
    assert (error["type"], error["msg"]) == (expected.value.code, str(expected.value))


def test_it_works_as_a_key_in_a_union_and_with_a_constraint():
    assert TypeAdapter(dict[SnowflakeId, int]).dump_json({ID: 1}) == f'{{"{ID}":1}}'.encode()
    assert TypeAdapter(list[SnowflakeId | str]).dump_json([ID, "me"]) == f'["{ID}","me"]'.encode()
    with pytest.raises(ValidationError, match="less_than"):
        TypeAdapter(Annotated[SnowflakeId, Field(lt=2**63)]).validate_python(str(2**63))


def test_a_dump_in_python_is_text_only_for_ninja():
    order = Order(id=ID)
    assert order.model_dump(context={"request": None}) == {"id": ID, "parent": None}
    assert order.model_dump(context={"request": None, "response_status": 200}) == {"id": str(ID), "parent": None}
    assert TypeAdapter(list[SnowflakeId | Order]).dump_python([ID, order]) == [ID, {"id": ID, "parent": None}]


def test_a_default_is_text_in_a_responses_schema():
    class Page(BaseModel):
        after: SnowflakeId = ID

    assert Page.model_json_schema(mode="serialization")["properties"]["after"]["default"] == str(ID)


def test_fastapi_keeps_every_digit_of_paths_queries_and_bodies():
    assert client.put(f"/orders/{ID}", json={"id": ID}).json() == {"id": str(ID + 1), "parent": str(ID)}
    assert client.get(f"/orders/{ID}/beside?others=1&others={ID}").json() == [str(ID), "1", str(ID)]


def test_fastapi_answers_a_bad_id_with_422():
    response = client.put("/orders/12.0", json={"id": float(ID)})
    assert response.status_code == 422
    assert [error["loc"] for error in response.json()["detail"]] == [["path", "id"], ["body", "id"]]
    assert response.json()["detail"][1]["type"] == "unsafe_number"


def test_openapi_says_text_everywhere():
    schema = app.openapi()
    put, get = schema["paths"]["/orders/{id}"]["put"], schema["paths"]["/orders/{id}/beside"]["get"]
    places = [
        put["parameters"][0]["schema"],
        get["parameters"][0]["schema"],
        get["parameters"][1]["schema"]["items"],
        get["responses"]["200"]["content"]["application/json"]["schema"]["items"],
        *(Order.model_json_schema(mode=mode)["properties"]["id"] for mode in ("validation", "serialization")),
        *(model["properties"]["id"] for name, model in schema["components"]["schemas"].items() if "Order" in name),
    ]
    assert {(place["type"], place["pattern"]) for place in places} == {("string", "^[0-9]{1,20}$")}
