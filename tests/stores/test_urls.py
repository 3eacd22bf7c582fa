"""The URLs that applications already have, and what is said of a server that is the wrong one or is set up unsafely."""

import subprocess
from urllib.parse import quote

import pytest
from harness import children
from harness.fleet import FOREVER_MS, Fleet, assert_no_password, command_line, on_stores
from harness.servers import PASSWORD, Pool, running
from harness.servers.certificates import Certificates
from harness.servers.daemon import HOST, free_port


def snowmint(*arguments):
    done = subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=children.PATIENCE_S)
    assert_no_password(done.stdout + done.stderr)
    return done


def create_tag(url, tag):
    return snowmint("segments", "create", url, tag, "--start", "1", "--step", "1")


def filled_in(template, server):
    login = f"{server.user}:{quote(PASSWORD, safe='')}"
    places = {"at": f"{HOST}:{server.port}", "port": server.port, "folder": server.folder}
    return template.format(login=login, closed=f"{HOST}:{free_port()}", **places)


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("postgres", "postgresql+psycopg://{login}@{at}/ids?connect_timeout=10&target_session_attrs=read-write"),
        ("postgres", "postgresql+psycopg2://{login}@{at}/ids?options=-c+search_path%3Dpublic&keepalives=1"),
        ("postgres", "postgresql://{login}@{closed},{at}/ids?target_session_attrs=read-write"),
        ("postgres", "postgresql://{login}@/ids?host={folder}&port={port}&sslmode=require"),
        ("pgbouncer", "postgresql://{login}@{at}/ids?schema=public&pgbouncer=true&connection_limit=1&pool_timeout=0"),
        ("mysql", "mariadb+mariadbconnector://{login}@{at}/ids?charset=latin1&autocommit=false"),
        ("oracle_mysql", "mysql+pymysql://{login}@{at}/ids?charset=utf8mb4&connect_timeout=5"),
        ("oracle_mysql", "mysql://{login}@{at}/ids?sslaccept=accept_invalid_certs&reconnect=true"),
        ("oracle_mysql", "mysql+mysqldb://root@/ids?unix_socket={folder}/socket"),
        ("redis", "redis://{login}@{at}?db=0&socket_timeout=5&health_check_interval=30&protocol=3"),
        ("redis", "unix://{login}@{folder}/socket?db=0"),
        ("valkey", "valkey://{login}@{at}/0"),
    ],
)
def test_an_applications_url_leads_to_the_same_store(fleet_on, kind, template):
    fleet = fleet_on(kind)
    fleet.server.wipe()
    fleet.create_tag(start=7)
    assert fleet.segments("python", url=filled_in(template, fleet.server)).take().tolist() == [7]


def test_the_db_parameter_picks_the_database(fleet_on):
    fleet = fleet_on("redis")
    fleet.create_tag(start=7, url=fleet.server.url_with(db=3))
    assert fleet.server.call("-n", "3", "hget", f"snowmint:segment:{fleet.name}", "max_id") == "7"


@pytest.fixture(scope="module")
def tls_servers(tmp_path_factory):
    """Servers that admit only TLS, with a certificate for another host from a CA that the system does not trust."""
    certificates = Certificates(tmp_path_factory.mktemp("certificates"), name="DNS:elsewhere.invalid")
    with Pool(certificates=certificates) as pool:
        yield pool


@pytest.mark.parametrize(
    ("kind", "query", "connects"),
    [
        ("redis", "ssl_cert_reqs=none", True),
        ("redis", "ssl_cert_reqs=required", False),
        ("redis", "ssl_check_hostname=false", False),
        ("redis", "ssl_check_hostname=false&ssl_ca_certs={folder}/authority.pem", True),
        ("redis", "ssl_check_hostname=true&ssl_ca_certs={folder}/authority.pem", False),
        ("postgres", "sslmode=no-verify", True),
        ("postgres", "ssl=true", True),
        ("postgres", "sslmode=require&sslaccept=strict&sslcert={folder}/authority.pem", False),
        ("mysql", "sslaccept=accept_invalid_certs&sslcert={folder}/authority.pem", True),
        ("mysql", "sslaccept=strict", False),
        ("mysql", "ssl_verify_identity=true&ssl_ca={folder}/authority.pem", False),
    ],
)
def test_other_clients_tls_parameters_check_the_certificate_or_not(tls_servers, kind, query, connects):
    server = tls_servers[kind]
    done = snowmint("lease", "list", f"{server.url}?{query.format(folder=server.folder)}")
    assert (done.returncode, "certificate" in done.stderr) == ((0, False) if connects else (1, True)), done.stderr


def test_verify_ca_with_the_certificates_that_mysql_generates_gives_advice_that_works(fleet_on):
    fleet = fleet_on("oracle_mysql")
    url = fleet.server.url_with(**{"ssl-mode": "VERIFY_CA", "ssl-ca": fleet.server.data / "ca.pem"})
    message = fleet.lease("python", url=url, timeout_ms=FOREVER_MS).refusal().message
    for words in ("those that MySQL generates", "VERIFY_CA", "subject alternative name", "ssl-mode=REQUIRED"):
        assert words in message
    assert snowmint("lease", "list", fleet.server.url_with(**{"ssl-mode": "REQUIRED"})).returncode == 0


def test_a_sentinels_port_is_named_as_the_cause(tmp_path):
    with running("sentinel") as sentinel, Fleet(sentinel, tmp_path) as fleet:
        with_password = sentinel.url_with(password=PASSWORD)
        for url in (sentinel.url, f"{sentinel.url}/2", with_password, with_password.replace("default:", ":") + "/2"):
            for start in (fleet.lease, fleet.segments):
                assert "Sentinel" in start("python", url=url, timeout_ms=FOREVER_MS).refusal().message
            assert "Sentinel" in create_tag(url, "order").stderr


@on_stores(["mysql", "oracle_mysql"])
def test_a_tag_in_another_case_draws_on_the_same_row_where_the_collation_says_so(fleet):
    fleet.create_tag(start=1, step=10)
    assert fleet.segments("python").take().tolist() == [1]
    assert fleet.segments("python", tag=fleet.name.upper()).take()[0] > 10
