"""`snowmint serve` with no store: routes, limits, the token, and stopping."""

import contextlib
import http.client
import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from cli.serving import FIXED, eventually, rest_of
from harness.children import PATIENCE_S

DECODE = "/api/snowflake/decode"
LEAF_DECODE = "/decodeSnowflakeId?snowflakeId=1169786042799259000"
DISCORD = "--layout", "discord", "--field", "worker=1", "--field", "process=0"


def test_ids_rise_across_routes_and_share_the_hosts_state(serve, snowmint):
    service = serve(*FIXED)
    ids = [service.one(), *service.batch(10_000), service.one("/api/snowflake/get/other?cache=1")]
    ids += map(int, snowmint("generate", "standard", "--field", "worker=1").lines)
    assert ids == sorted(set(ids))
    assert service.ask("/health").value == {"status": "ok"}


def test_clients_at_once_get_no_duplicate(serve):
    with ThreadPoolExecutor(8) as pool:
        batches = list(pool.map(serve(*FIXED).batch, [2_000] * 32))
    assert len({id_ for batch in batches for id_ in batch}) == 64_000


def test_a_request_that_waits_for_a_tick_holds_up_no_other(serve):
    service = serve("--layout", "time:20,sequence:2;tick=86400s;epoch=2020-01-01")
    with service.send(b"GET /api/snowflake/batch?count=100 HTTP/1.1\r\nHost: x\r\n\r\n"):
        assert service.ask(f"{DECODE}/5").status == 200
        assert service.stop(signal.SIGTERM) == 0


def test_decoding_agrees_with_the_command(serve, snowmint):
    service = serve(*DISCORD, "--tz", "+08:00")
    ids = ["175928847299117063", 2**53 - 1]
    expected = snowmint("decode", "--layout", "discord", "--tz", "+08:00", "--json", *ids).values
    assert service.ask(f"{DECODE}/{ids[0]}").value == expected[0]
    assert service.ask(DECODE, json.dumps({"ids": ids})).value == {"results": expected}
    assert len(service.ask(DECODE, json.dumps({"ids": ids * 5_000})).value["results"]) == 10_000


@pytest.mark.parametrize(
    ("path", "body", "refusal"),
    [
        ("/", None, (404, "not_found")),
        ("/api/snowflake/get/", None, (404, "not_found")),
        ("/api/segment/get/order", None, (404, "not_found")),
        ("/api/snowflake/get/any//", None, (404, "not_found")),
        ("/health/", None, (404, "not_found")),
        ("/api/snowflake/batch?count=1", "", (405, "method_not_allowed")),
        ("/decodeSnowflakeId", None, (400, "invalid_option")),
        (DECODE, None, (405, "method_not_allowed")),
        ("/api/snowflake/batch", None, (400, "invalid_option")),
        *[(f"/api/snowflake/batch?count={n}", None, (400, "invalid_option")) for n in (0, -1, 10_001, "x", 10**30)],
        (f"{DECODE}/12x", None, (400, "invalid_id")),
        (f"{DECODE}/%ff", None, (400, "invalid_input")),
        *[(DECODE, f'{{"ids": [{n}]}}', (400, "unsafe_number")) for n in (2**53, 2**70, "1.7e17")],
        *[(DECODE, f'{{"ids": [{n}]}}', (400, "invalid_id")) for n in (-1, 1.5, "null", '"x"', "[]")],
        *[(DECODE, body, (400, "invalid_input")) for body in ("", "[1]", '{"ids": 1}', "[" * 1_000)],
        pytest.param(DECODE, json.dumps({"ids": [1] * 10_001}), (413, "too_large"), id="too many IDs"),
    ],
)
def test_bad_requests_are_refused(serve, path, body, refusal):
    assert serve(*FIXED).ask(path, body).refusal == refusal


def test_a_bad_id_among_many_is_located(serve):
    assert serve(*FIXED).ask(DECODE, '{"ids": ["1", "x"]}').value["message"].startswith("ids[1]: ")


def test_size_limits(serve):
    service, post = serve(*FIXED), f"POST {DECODE} HTTP/1.1\r\nHost: x\r\n".encode()
    limit = 512 * 1_024
    assert service.ask(DECODE, '{"ids": []}'.ljust(limit)).value == {"results": []}
    for status, raw in [
        (b"413", post + b"Content-Length: %d\r\n\r\n" % (limit + 1)),
        (b"413", post + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % (limit + 1) + b" " * (limit + 1)),
        (b"431", post + b"Padding: " + b"x" * 17_000 + b"\r\n\r\n"),
    ]:
        with service.send(raw) as connection:
            assert connection.recv(12) == b"HTTP/1.1 " + status


def test_slow_clients_are_cut_off(serve):
    service = serve(*FIXED)
    silent, in_headers = service.send(b""), service.send(b"GET /health HTTP/1.1\r\nHo")
    in_body = service.send(f"POST {DECODE} HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{{".encode())
    service.one()
    assert rest_of(silent) == rest_of(in_headers) == b""
    assert rest_of(in_body).startswith(b"HTTP/1.1 408")


def test_clients_that_stop_reading_are_cut_off(serve, binary):
    service = serve(*FIXED, launcher=("sh", "-c", 'ulimit -n 32; exec "$@"', "sh", binary))
    service.one()
    with contextlib.ExitStack() as stack:
        # They take every file descriptor, and each asks for more than its socket's buffers hold.
        for _ in range(32):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
            client.connect(service.address)
            client.sendall(b"GET /api/snowflake/batch?count=10000 HTTP/1.1\r\nHost: x\r\n\r\n" * 100)
        eventually(lambda: service.ask("/health").status == 200)


def test_leafs_routes_take_any_usual_method_and_a_trailing_slash(serve, snowmint, sqlite_url):
    snowmint("segments", "create", sqlite_url, "order", "--start", 1, "--step", 100)
    service = serve(*FIXED, "--segments", sqlite_url)
    for path in ("/api/snowflake/get/order", "/api/segment/get/order"):
        methods = "GET", "POST", "PUT", "PATCH", "DELETE"
        ids = [int(service.ask(path + end, method=method).text) for method in methods for end in ("", "/")]
        assert ids == sorted(set(ids))
        assert service.ask(path, method="TRACE").refusal == (405, "method_not_allowed")


def test_a_posted_body_leaves_the_connection_open(serve):
    with contextlib.closing(http.client.HTTPConnection(*serve(*FIXED).address, timeout=PATIENCE_S)) as connection:
        for _ in range(3):
            connection.request("POST", "/api/snowflake/get/order", "x" * 200_000)
            response = connection.getresponse()
            assert response.read().isdigit() and not response.will_close


@pytest.mark.parametrize(
    ("layout", "zone", "time"),
    [
        ("leaf --field worker=1", "+08:00", "2019-09-06 09:35:00.834"),
        ("leaf --field worker=1", "-05:00", "2019-09-05 20:35:00.834"),
        ("twitter --field datacenter=1 --field worker=1", "UTC", "2019-09-06 01:35:00.834"),
    ],
)
def test_leafs_decoding_route_answers_as_leaf_does(serve, layout, zone, time):
    service = serve("--layout", *layout.split(), f"--tz={zone}")
    path, query = LEAF_DECODE.split("?")
    # This is the example in Leaf's LeafMonitorController.
    expected = {"timestamp": f"1567733700834({time})", "sequenceId": "3448", "workerId": "39"}
    assert service.ask(LEAF_DECODE).value == expected
    assert service.ask(f"{path}/?other=1&{query}").value == expected
    assert service.ask(path, query).value == expected
    bad = service.ask(f"{path}?snowflakeId=x")
    assert (bad.status, list(bad.value)) == (200, ["errorMsg"])


@pytest.mark.parametrize(("flags", "env"), [(["--token", "s3cret"], {}), ([], {"SNOWMINT_TOKEN": "s3cret\n"})])
def test_the_token_guards_all_but_health(serve, flags, env):
    service = serve(*FIXED, *flags, env=env)
    assert service.ask("/health").status == 200
    for path in ("/api/snowflake/get/any", "/api/snowflake/batch?count=1", f"{DECODE}/1", LEAF_DECODE, "/metrics"):
        assert service.ask(path).refusal == (401, "unauthorized")
        for wrong in ("Bearer", "Bearer s3cre", "Bearer s3cret2", "Bearer S3CRET", "Basic s3cret", "s3cret"):
            assert service.ask(path, Authorization=wrong).headers["WWW-Authenticate"] == "Bearer"
        assert service.ask(path, Authorization="bearer s3cret").status == 200


def test_an_empty_token_does_not_open_the_service(snowmint):
    done = snowmint("serve", "--bind", "127.0.0.1:0", *FIXED, env={"SNOWMINT_TOKEN": ""}, status=2)
    assert "not empty" in done.errors


def test_a_paths_text_reaches_no_header_or_metric(serve, sqlite_url):
    service = serve(*FIXED, "--segments", sqlite_url)
    for text in ("a%0d%0aInjected:%201", "a%22%7D%201%0AInjected%7Bx=%22", "Injected%22%5C"):
        for route in ("", "/api/snowflake/get", "/api/segment/get", "/api/segment/batch", DECODE):
            reply = service.ask(f"{route}/{text}" + ("?count=1" if "batch" in route else ""))
            assert "injected" not in str(reply.headers).lower()
            assert reply.status == 200 or reply.refusal[0] in (400, 404)
    assert "Injected" not in service.ask("/metrics").text


def test_metrics_count_ids_and_requests(serve):
    service = serve(*FIXED)
    service.one(), service.batch(5), service.ask("/a"), service.ask("/b")
    assert service.metrics() == {
        'snowmint_ids_total{kind="snowflake"}': 6,
        'snowmint_ids_total{kind="segment"}': 0,
        "snowmint_segment_tags": 0,
        'snowmint_lease_paused{cause="missing"}': 0,
        'snowmint_lease_paused{cause="new_incarnation"}': 0,
        'snowmint_lease_paused{cause="clock_went_back"}': 0,
        'snowmint_segment_tags_stopped{cause="new_incarnation"}': 0,
        'snowmint_segment_tags_stopped{cause="max_id_went_back"}': 0,
        'snowmint_requests_total{route="snowflake_get",code="ok"}': 1,
        'snowmint_requests_total{route="snowflake_batch",code="ok"}': 1,
        'snowmint_requests_total{route="unknown",code="not_found"}': 2,
    }


def test_a_request_under_way_is_finished_after_sigterm(serve):
    def refuses_connections():
        try:
            service.send(b"").close()
        except ConnectionError:
            return True

    service, body = serve(*FIXED), b'{"ids": []}'
    head = f"POST {DECODE} HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
    connection = service.send(head.encode())
    assert connection.recv(100).startswith(b"HTTP/1.1 100")
    service.process.send_signal(signal.SIGTERM)
    eventually(refuses_connections)
    connection.sendall(body)
    assert rest_of(connection).endswith(b'{"results":[]}')
    assert service.stop(signal.SIGTERM) == 0


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        ("", 2, "--layout, --segments or both"),
        ("--layout standard", 2, "--field worker=VALUE"),
        ("--segments URL --field worker=1", 2, "without --layout"),
        ("--segments URL --offset 1", 2, "--stride"),
        ("--layout standard --field worker=1 --ttl-ms 500", 2, "without --lease"),
        ("--layout standard --field worker=1 --stride 2", 2, "without --segments"),
        ("--layout time:8,sequence:8;tick=1ms;epoch=2020-01-01", 1, "[layout_expired]"),
    ],
)
def test_a_bad_setup_stops_it_at_the_start(snowmint, sqlite_url, arguments, status, told):
    arguments = arguments.replace("URL", sqlite_url).split()
    assert told in snowmint("serve", "--bind", "127.0.0.1:0", *arguments, status=status).errors


def test_a_bad_address_is_explained(serve, snowmint):
    assert "HOST:PORT" in snowmint("serve", *FIXED, "--bind", "8080", status=2).errors
    host, port = serve(*FIXED).address
    assert "can't listen" in snowmint("serve", *FIXED, "--bind", f"{host}:{port}", status=1).errors
