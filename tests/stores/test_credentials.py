"""Passwords and TLS. A wrong password or certificate is refused at once, and no password is ever shown."""

import subprocess

import pytest
from harness import children
from harness.fleet import FOREVER_MS, TICK_MS, TTL_MS, Fleet, assert_no_password, command_line, on_stores
from harness.minter import NATIVE
from harness.servers import PASSWORD, Pool
from harness.servers.certificates import Certificates

WRONG_PASSWORD = f"{PASSWORD}2"
WITH_LOGIN = ["redis", "postgres", "mysql", "valkey", "oracle_mysql"]


def verified_url(server, authority, **changes):
    parameters = {
        "redis": {"ssl_ca_certs": authority},
        "postgres": {"sslmode": "verify-full", "sslrootcert": authority},
        "mysql": {"ssl-mode": "VERIFY_IDENTITY", "ssl-ca": authority},
    }[server.family]
    return server.url_with(**{name: value for name, value in parameters.items() if value}, **changes)


def refusals(fleet, url):
    """The messages of a lease and of segments that are refused without waiting."""
    lease, segments = (start(url=url, timeout_ms=FOREVER_MS).refusal() for start in (fleet.lease, fleet.segments))
    assert (lease.code, segments.code) == ("lease_unavailable", "store_unavailable")
    assert_no_password(lease.message + segments.message)
    return [lease.message, segments.message]


@pytest.fixture(scope="module")
def tls_servers(tmp_path_factory):
    with Pool(certificates=Certificates(tmp_path_factory.mktemp("certificates"))) as pool:
        yield pool


@pytest.fixture(params=WITH_LOGIN)
def tls_fleet(request, tls_servers, tmp_path):
    """A fleet whose server admits only TLS."""
    with Fleet(tls_servers[request.param], tmp_path) as fleet:
        yield fleet
    fleet.assert_promises_kept()


@on_stores(WITH_LOGIN)
def test_a_wrong_or_missing_password_is_refused_at_once(fleet):
    for message in refusals(fleet, fleet.server.url_with(password=WRONG_PASSWORD)):
        assert "password" in message
    refusals(fleet, fleet.server.url_with(password=""))


@on_stores(WITH_LOGIN)
def test_the_command_line_shows_no_password(fleet):
    url = fleet.server.url_with(password=WRONG_PASSWORD)
    for arguments in [
        ["lease", "init", "--assume-new", url, "--namespace", fleet.name],
        ["lease", "list", url, "--namespace", fleet.name],
        ["segments", "create", url, fleet.name, "--start", "1", "--step", "1"],
        ["lease", "list", url, url, "--namespace", fleet.name],
    ]:
        done = subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=children.PATIENCE_S)
        assert done.returncode != 0
        assert_no_password(done.stdout + done.stderr)


def test_zookeeper_keeps_a_namespace_to_the_identity_that_made_it(fleet_on):
    fleet = fleet_on("zookeeper")

    def url(password):
        return f"{fleet.server.url_with(password=password)}/{fleet.name}"

    fleet.init(url=url(PASSWORD))
    for package in NATIVE:
        fleet.lease(package, url=url(PASSWORD)).take(5)
    for password in (WRONG_PASSWORD, ""):
        refusal = fleet.lease(url=url(password), timeout_ms=FOREVER_MS).refusal()
        assert refusal.code == "lease_unavailable"
        assert "password" in refusal.message
        assert_no_password(refusal.message)


def test_leases_and_segments_work_over_verified_tls(tls_fleet):
    url = verified_url(tls_fleet.server, tls_fleet.server.certificates.authority)
    tls_fleet.init(url=url)
    tls_fleet.create_tag(url=url)
    for package in NATIVE:
        tls_fleet.lease(package, url=url).take(5)
        tls_fleet.segments(package, url=url).take(500)
    parent = tls_fleet.segments("python", url=url)
    parent.take()
    parent.take(5000, "os_fork")


@pytest.fixture
def secure_zookeeper(tls_servers, tmp_path):
    with Fleet(tls_servers["zookeeper"], tmp_path) as fleet:
        yield fleet
    fleet.assert_promises_kept()


def zks_url(server, **changes):
    # The server's own certificate serves as a client's.
    identity = {"ssl_certfile": server.folder / "server.pem", "ssl_keyfile": server.folder / "server.key"}
    parameters = {"password": PASSWORD, "ssl_ca_certs": server.certificates.authority, **identity, **changes}
    return server.url_with(**{name: value for name, value in parameters.items() if value})


def test_zookeeper_leases_work_over_tls_with_a_client_certificate(secure_zookeeper):
    url = zks_url(secure_zookeeper.server)
    secure_zookeeper.init(url=url)
    for package in NATIVE:
        secure_zookeeper.lease(package, url=url).take(5)
    parent = secure_zookeeper.lease("python", url=url)
    parent.take()
    parent.take(5, "os_fork")
    secure_zookeeper.server.restart()
    # Enough to pass the ceiling that it had before.
    parent.take(2 * TTL_MS // TICK_MS + 10)


def test_a_zookeeper_client_certificate_does_not_stand_in_for_the_password(secure_zookeeper):
    secure_zookeeper.init(url=zks_url(secure_zookeeper.server))
    for password in (WRONG_PASSWORD, None):
        url = zks_url(secure_zookeeper.server, password=password)
        assert "password" in secure_zookeeper.lease(url=url, timeout_ms=FOREVER_MS).refusal().message


def test_zookeeper_certificates_that_either_side_refuses_fail_at_once(secure_zookeeper, tmp_path):
    stranger = Certificates(tmp_path)
    for changes in [
        {"ssl_ca_certs": stranger.authority},
        {"host": "localhost"},
        {"host": "-"},
        {"ssl_certfile": None, "ssl_keyfile": None},
        {"ssl_certfile": tmp_path / "server.pem", "ssl_keyfile": tmp_path / "server.key"},
    ]:
        url = zks_url(secure_zookeeper.server, **changes)
        refusal = secure_zookeeper.lease(url=url, timeout_ms=FOREVER_MS).refusal()
        assert refusal.code == "lease_unavailable"
        assert "certificate" in refusal.message


def test_zks_never_falls_back_to_plain_text(fleet_on, tmp_path):
    fleet = fleet_on("zookeeper")
    fleet.init()
    url = fleet.server.url_with(ssl_ca_certs=Certificates(tmp_path).authority).replace("zk://", "zks://")
    assert "secureClientPort" in fleet.lease(url=url, timeout_ms=1000).refusal().message


def test_a_certificate_from_another_authority_is_refused_at_once(tls_fleet, tmp_path):
    # With none named, the system's authorities are the ones trusted.
    for authority in (Certificates(tmp_path).authority, None):
        for message in refusals(tls_fleet, verified_url(tls_fleet.server, authority)):
            assert "certificate" in message


def test_a_certificate_for_another_host_is_refused_at_once(tls_fleet):
    url = verified_url(tls_fleet.server, tls_fleet.server.certificates.authority, host="localhost")
    for message in refusals(tls_fleet, url):
        assert "certificate" in message


@on_stores(["postgres", "mysql"])
def test_a_url_that_requires_tls_never_falls_back_to_plain_text(fleet):
    fleet.init()
    fleet.create_tag()
    required = {"postgres": {"sslmode": "require"}, "mysql": {"ssl-mode": "REQUIRED"}}[fleet.server.kind]
    refusals(fleet, fleet.server.url_with(**required))
