"""The objects themselves: sharing, closing, showing and refusing bad options."""

import json
import socket
from pathlib import Path

import pytest
from harness import children
from harness.fleet import assert_no_password
from harness.servers import PASSWORD
from snowmint import Backfill, IdGenerator, Lease, Segments, SnowmintError, host_ordinal

LAYOUT = "time:41,kind:2,worker:8,sequence:12;tick=1ms;epoch=2020-01-01"


@pytest.fixture
def fleet(fleet_on):
    fleet = fleet_on("redis")
    # Longer than any test's patience, so that only a release frees the worker.
    fleet.init(ttl_ms=120_000)
    return fleet


def new_lease(fleet):
    return Lease(fleet.server.url, namespace=fleet.name, range=(7, 7), ttl_ms=120_000, timeout_ms=1000)


def generator(lease):
    return IdGenerator(LAYOUT, {"kind": 0, "worker": lease})


def is_free(fleet):
    with generator(new_lease(fleet)) as ids:
        try:
            ids.next()
        except SnowmintError as error:
            assert "full" in str(error)
            return False
    return True


def error_of(call, *arguments, **options):
    with pytest.raises(SnowmintError) as caught:
        call(*arguments, **options)
    assert_no_password(f"{caught.value} {caught.value!r}")
    return caught.value.code


def test_generators_that_share_a_lease_share_its_worker_and_its_sequence(fleet):
    with new_lease(fleet) as lease:
        first, second = generator(lease), generator(lease)
        assert is_free(fleet)
        issued = [ids.next() for _ in range(5000) for ids in (first, second)]
        assert issued == sorted(set(issued))
        fields = first.layout.decode(first.with_fields({"kind": 1}).next()).fields
        assert (fields["kind"], fields["worker"]) == (1, 7)
        assert not is_free(fleet)
    assert is_free(fleet)


def test_closing_either_one_frees_the_worker_and_later_use_takes_one_again(fleet):
    lease = new_lease(fleet)
    ids = generator(lease)
    issued = []
    for closable in (lease, ids, lease):
        issued += ids.batch(10)
        closable.close()
        closable.close()
        assert is_free(fleet)
    assert issued == sorted(set(issued))


def test_dropping_a_lease_frees_its_worker(fleet):
    generator(new_lease(fleet)).next()
    fleet.wait_until(lambda: is_free(fleet))


def test_javascript_shares_closes_and_disposes_alike_and_shows_no_password(fleet):
    command = children.program(Path(__file__).with_name("programs") / "sharing.cjs", "snowmint")
    report = json.loads(children.run([*command, fleet.server.url, fleet.name]))
    endings = ["leaseClosed", "generatorClosed", "leaseDisposed", "generatorDisposed"]
    assert report["free"] == {"beforeUse": True, "inUse": False, **dict.fromkeys(endings, True)}
    assert report["distinct"] == 12_000
    assert_no_password(report["shown"])


def test_a_repr_shows_the_server_and_no_password(servers):
    server = servers["redis"]
    for url in (server.url, f"{server.url_with(password='')}?password=hunter2"):
        lease = Lease(url, namespace="shop")
        for value in (lease, Segments(url, "order")):
            assert str(server.port) in repr(value)
            assert_no_password(f"{value} {value!r}")
        assert_no_password(repr(generator(lease)))


def test_a_misused_url_or_lease_is_refused_without_showing_the_password(servers):
    server = servers["redis"]
    unescaped = f"redis://:{PASSWORD}@127.0.0.1:{server.port}"
    for url in (unescaped, f"x{server.url}", server.url.removeprefix("redis://"), f"{server.url}?colour=red"):
        assert error_of(Lease, url, namespace="shop") == "invalid_option"
        assert error_of(Segments, url, "order") == "invalid_option"
    assert error_of(IdGenerator, "standard", {"wroker": Lease(server.url, namespace="shop")}) == "invalid_field"
    # The URL where its lease belongs.
    assert error_of(Backfill, "standard", {"worker": server.url}) == "invalid_field"


@pytest.mark.parametrize(
    "options",
    [{"ttl_ms": 99}, {"range": (5, 4)}, {"range": (-1, 4)}, {"range": (0, 256)}, {"namespace": "a/b"}],
    ids=str,
)
def test_a_lease_refuses_a_bad_option(options, tmp_path):
    url = f"sqlite://{tmp_path}/ids.db"
    assert error_of(lambda: generator(Lease(url, **{"namespace": "shop", **options}))) == "invalid_option"


@pytest.mark.parametrize("options", [{"offset": 1}, {"stride": 2}, {"offset": 3, "stride": 2}], ids=str)
def test_segments_refuse_an_offset_and_stride_that_could_overlap(options, tmp_path):
    assert error_of(Segments, f"sqlite://{tmp_path}/ids.db", "order", **options) == "invalid_option"


def test_zookeeper_holds_no_segments(servers):
    assert error_of(Segments, servers["zookeeper"].url, "order") == "invalid_option"


@pytest.mark.parametrize(("name", "ordinal"), [("web-0", 0), ("id-service-12", 12), ("web-3.web.shop.svc", 3)])
def test_a_stateful_sets_pod_name_gives_its_ordinal(name, ordinal):
    assert host_ordinal(name) == ordinal


@pytest.mark.parametrize("name", ["web-5d4f8-24567", "ip-10-0-1-23", "laptop", "web-", ""])
def test_any_other_name_gives_no_ordinal(name):
    assert error_of(host_ordinal, name) == "invalid_field"


def test_the_ordinal_is_the_hosts_own_by_default():
    def outcome(*name):
        try:
            return host_ordinal(*name)
        except SnowmintError as error:
            return str(error)

    assert outcome() == outcome(socket.gethostname())
