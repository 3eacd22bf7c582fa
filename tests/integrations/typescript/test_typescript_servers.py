"""The TypeScript page's servers, with a shop's routes. `serving` has Node parse every response."""

from urllib.parse import quote

import pytest
from integrations.typescript.typescript_page import TABLES, serving

LARGEST = 2**63 - 1
ODD = 175928847299117063
BAD_TEXTS = ["abc", "-5", "1.5", "1e3", "0x10", "7n", "null", "1 2", "1_000", "١٢٣", "1\0", "'", " "]
BAD_TEXTS += [str(LARGEST + 1), str(2**64), str(10**25), "9" * 90]
BAD_TEXTS += [f" {ODD}", f"{ODD}\n", f"+{ODD}", f"\x85{ODD}", f"\ufeff{ODD}", f"\x1f{ODD}"]
BAD_VALUES = [*BAD_TEXTS, "", "9" * 5000, ODD, -5, 1.5, 1e30, None, True, [str(ODD)], {}]


@pytest.fixture
def shop(project, env, database):
    database.sql(TABLES)
    with serving(project / "postgres" / "shop.mjs", env) as call:
        yield call


@pytest.mark.parametrize("program", ["shop.mjs", "serve-express.mjs"], ids=["fastify", "express"])
def test_a_recipe_sends_ids_as_text_and_refuses_bad_ones(program, project, env, database):
    database.sql(f"{TABLES} INSERT INTO customers VALUES ({ODD}, 'Ada')")
    database.sql(f"INSERT INTO orders VALUES ({LARGEST}, {ODD}, 'tea'), ({ODD}, NULL, 'jam')")
    with serving(project / "postgres" / program, env) as call:
        assert call(f"/orders/{LARGEST}") == (200, {"id": str(LARGEST), "customerId": str(ODD), "item": "tea"})
        assert call(f"/orders/{ODD}") == (200, {"id": str(ODD), "customerId": None, "item": "jam"})
        assert [call(f"/orders/{absent}")[0] for absent in [0, ODD + 1]] == [404, 404]
        assert {text: call(f"/orders/{quote(text)}")[0] for text in BAD_TEXTS} == dict.fromkeys(BAD_TEXTS, 400)
        assert call(f"/orders/00{ODD}") == call(f"/orders/{ODD}")


def test_the_shops_ids_reach_node_and_come_back_with_every_digit(shop, database):
    status, ada = shop("/customers", {"name": "Ada", "items": ["tea"] * 45})
    assert status == 200
    assert ada["id"] == database.sql("SELECT id FROM customers")
    assert shop(f"/customers/{ada['id']}") == (200, ada)
    orders = [*ada["orders"], shop("/orders", {"customerId": ada["id"], "item": "jam"})[1]]
    stored = database.sql("SELECT id, customer_id, item FROM orders ORDER BY id").splitlines()
    assert ["\t".join([order["id"], order["customerId"], order["item"]]) for order in orders] == stored
    assert any(int(float(order["id"])) != int(order["id"]) for order in orders), "no ID here could be rounded"
    assert [shop(f"/orders/{order['id']}")[1] for order in orders] == orders

    paged = []
    while page := shop(f"/orders?after={paged[-1]['id'] if paged else 0}")[1]:
        paged += page
    assert paged == orders

    keys = [order["id"] for order in orders]
    assert sorted(shop("/cancellations", {"ids": keys[::2]})[1]["ids"]) == keys[::2]
    assert database.sql("SELECT id FROM orders ORDER BY id").split() == keys[1::2]


def test_the_shop_refuses_a_bad_id_wherever_it_is(shop, database):
    # The second is what JavaScript makes of the first, so an order would be taken if a number were.
    database.sql(f"INSERT INTO customers VALUES ({ODD}, 'Ada'), (175928847299117060, 'Bo')")
    for text in BAD_TEXTS:
        assert shop(f"/customers/{quote(text)}")[0] == 400, text
        assert shop(f"/orders?after={quote(text)}")[0] == 400, text
    assert shop("/orders?after=1&after=2")[0] == 400
    for value in BAD_VALUES:
        assert shop("/orders", {"customerId": value, "item": "tea"})[0] == 400, value
        assert shop("/cancellations", {"ids": [str(ODD), value]})[0] == 400, value
    assert shop(f"/customers/{LARGEST}")[0] == 404
    assert shop("/orders", {"customerId": str(LARGEST), "item": "tea"})[0] == 404
    assert database.sql("SELECT count(*) FROM orders") == "0"
