import base64
import html
import re
from urllib.parse import quote, unquote

from django.core import checks
from django.test import override_settings
from rest_framework.test import APIClient
from snowmint import IdCodec

from bookshop.models import KEY, Line
from bookshop.rows import RAW_KEY, Stocked

stock = override_settings(ROOT_URLCONF="bookshop.stock_urls")


def cursor(position):
    return quote(base64.b64encode(f"p={position}".encode()))


class Api(Stocked):
    client_class = APIClient

    def responses(self, name_of):
        """What kind each response is, and its text. `name_of` gives a row's name in a request."""
        orderings = [f"order/?ordering={name}" for name in ("pk", "-public_id", "customer_id", "day")]
        waiting, seen = [f"http://testserver/{each}" for each in ("", *orderings)], set()
        while waiting:
            if (url := waiting.pop()) in seen:
                continue
            seen.add(url)
            response = self.client.get(url)
            assert response.status_code == 200, url
            links = re.findall(r'"(http://testserver/[^"]*)"', response.text)
            waiting += links
            for each in re.findall(r"cursor=([^&\"]+)", response.text):
                yield "cursor", base64.b64decode(unquote(each)).decode()
            yield ("nested" if "deep" in url else "list" if "results" in response.json() else "detail"), response.text
            # Pages take long to render, so there is one for each list, and one for each view's first row.
            shape = re.sub(r"(testserver/\w+/)[^/?]+/", r"\1row/", url).partition("?")[0] + "#page"
            if shape not in seen:
                seen.add(shape)
                yield "page", html.unescape(self.client.get(url, HTTP_ACCEPT="text/html").text)
                yield "options", self.client.options(url).text
        # No link leads to these.
        for view in ("declared", "linkedorder"):
            yield "page", self.client.get(f"/{view}/{name_of(self.order)}/", HTTP_ACCEPT="text/html").text
        gone = type(self.order)(id=self.order.pk + 50)
        for order in (self.order, gone):
            response = self.client.post("/line/", {"order": name_of(order), "book": name_of(self.book)})
            assert response.status_code == 400
            yield "error", response.text
        yield "error", self.client.get(f"/order/{name_of(gone)}/").text
        yield "schema", self.client.get("/schema/").text

    def leaks(self, name_of):
        responses = list(self.responses(name_of))
        assert len(responses) > 150
        return {kind: text for kind, text in responses if RAW_KEY.search(text)}

    def test_no_response_has_a_raw_key(self):
        assert self.leaks(lambda row: row.public_id) == {}

    @stock
    def test_the_same_walk_finds_keys_with_the_stock_classes(self):
        assert set(self.leaks(lambda row: row.pk)) == {"list", "detail", "nested", "cursor", "page", "error"}

    def test_each_key_is_shown_as_its_own_models_public_id(self):
        order, customer, book = self.order.public_id, self.customer.public_id, self.book.public_id
        receipt, line = self.order.receipt.public_id, Line.objects.get(order=self.order).public_id
        assert self.client.get(f"/order/{order}/").json() == {
            **{"id": order, "customer": customer, "customer_id": customer, "books": [book], "gifts": [book]},
            **{"line_set": [line], "receipt": receipt, "parcel": order, "day": "2026-01-01"},
        }
        assert self.client.get(f"/receipt/{receipt}/").json() == {"pk": receipt, "order": order}
        assert self.client.get(f"/parcel/{order}/").json() == {"pk": order, "order": order}
        assert self.client.get(f"/converted/{book}/").json() == {"url": f"http://testserver/converted/{book}/"}
        assert self.client.get(f"/ninja/orders/{order}/").json() == {"id": order, "public_id": order}

    def test_a_request_takes_public_ids_and_nothing_else(self):
        other, url = self.customers[1], "http://testserver/customer/{}/"
        forged, missing = IdCodec("cus", KEY[::-1]).encode(other.pk), IdCodec("cus", KEY).encode(2**40)
        ways = [("order", "customer", "{}"), ("declared", "customer_id", "{}"), ("linkedorder", "customer", url)]
        for view, name, form in ways:
            self.order.save()
            path = f"/{view}/{self.order.public_id}/"
            texts = [form.format(bad) for bad in (other.pk, forged, missing, self.order.public_id, "\0")]
            for bad in [*texts, other.pk, True, 1.5, [], {}]:
                assert self.client.patch(path, {name: bad}, "json").status_code == 400, (view, bad)
            assert self.client.patch(path, {name: form.format(other.public_id)}, "json").status_code == 200
            assert other.order_set.count() == 2
        for book, status in [(str(self.books[1].pk), 400), (self.books[1].public_id, 200)]:
            assert self.client.patch(f"/order/{self.order.public_id}/", {"gifts": [book]}).status_code == status

    def test_a_url_or_a_filter_takes_public_ids_and_nothing_else(self):
        forged = IdCodec("cus", KEY[::-1]).encode(self.customer.pk)
        for text in [self.customer.public_id, self.customer.pk, forged, self.order.public_id]:
            found = text == self.customer.public_id
            assert self.client.get(f"/customer/{text}/").status_code == (200 if found else 404)
            for query in ("order/?customer__public_id", "order/?customer__public_id__in", "customer/?search"):
                assert len(self.client.get(f"/{query}={text}").json()["results"]) == found

    def test_cursors_page_both_ways(self):
        for ordering in ("pk", "public_id", "customer", "customer_id"):
            first = self.client.get(f"/order/?ordering={ordering}").json()
            second = self.client.get(first["next"]).json()
            assert [row["id"] for row in first["results"] + second["results"]] == [o.public_id for o in self.orders]
            assert self.client.get(second["previous"]).json()["results"] == first["results"]

    def test_an_order_that_no_cursor_can_follow_gives_400(self):
        assert [self.client.get(f"/order/?ordering={name}").status_code for name in ("gifts", "receipt")] == [400, 400]

    def test_an_order_whose_cursors_would_lose_rows_gives_400(self):
        type(self.order).objects.create(id=1, customer=None)
        for name in ("customer", "-customer_id"):
            self.assertContains(self.client.get(f"/order/?ordering={name}"), "some rows have none", status_code=400)

    def test_a_forged_cursor_gives_404(self):
        forged = IdCodec("ord", KEY[::-1]).encode(self.order.pk)
        for ordering in ("pk", "public_id", "customer", "day"):
            for position in (self.order.pk, forged, self.book.public_id, "", "None", "%00"):
                assert self.client.get(f"/order/?ordering={ordering}&cursor={cursor(position)}").status_code == 404

    def test_the_schema_says_only_what_a_client_needs(self):
        schema = self.client.get("/schema/").json()
        models = schema["components"]["schemas"]
        assert models["Order"]["properties"]["customer"]["pattern"] == "^cus_[0-9a-hjkmnp-tv-z]{26}$"
        assert '"integer"' not in self.client.get("/schema/").text
        assert [name for name, model in models.items() if "description" in model] == []
        for path in ("/schema/", "/ninja/openapi.json"):
            assert not re.search("codec|snowflake|snowmint|\\bkey", self.client.get(path).text, re.IGNORECASE)

    @stock
    def test_a_view_that_bypasses_the_field_fails_a_check(self):
        found = [(each.id, each.hint) for each in checks.run_checks() if str(each.obj).endswith(".OrderViews")]
        assert sorted(found) == [
            ("snowmint.E102", 'Set `lookup_field = "public_id"` on the view.'),
            ("snowmint.E103", "Filter or search on 'customer__public_id' instead."),
            ("snowmint.E103", "Filter or search on 'public_id' instead."),
            ("snowmint.E104", "Use snowmint.rest_framework.CursorPagination."),
            ("snowmint.E105", "Base it on snowmint.rest_framework.ModelSerializer."),
        ]
