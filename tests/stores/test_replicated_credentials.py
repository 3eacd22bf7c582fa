"""Passwords and TLS for Sentinel and Cluster, from Python, Node and the command."""

import contextlib
import tempfile
from functools import partial
from pathlib import Path

from harness import children
from harness.fleet import FOREVER_MS, assert_no_password, command_line
from harness.minter import NATIVE
from harness.servers import PASSWORD
from harness.servers.certificates import Certificates
from harness.servers.redis_cluster import RedisCluster
from harness.servers.sentinels import Sentinels
from harness.side_by_side import side_by_side

WRONG_PASSWORD = f"{PASSWORD}2"


@contextlib.contextmanager
def with_tls(make_store):
    with tempfile.TemporaryDirectory() as folder, make_store(Certificates(Path(folder))) as store:
        yield store


def assert_works(fleet, url):
    fleet.init(url=url)
    fleet.create_tag(url=url)
    for package in NATIVE:
        assert len(fleet.lease(package, url=url).take(5)) == 5
        assert len(fleet.segments(package, url=url).take(500)) == 500
    assert_no_password(children.run(command_line("lease", "list", url, "--namespace", fleet.name)))


def assert_refused_at_once(fleet, url, cause):
    messages = [start(url=url, timeout_ms=FOREVER_MS).refusal().message for start in (fleet.lease, fleet.segments)]
    messages.append(children.refusal_of(command_line("lease", "list", url, "--namespace", fleet.name)))
    for message in messages:
        assert cause in message
        assert_no_password(message)


@side_by_side(tls=(partial(with_tls, Sentinels),))
def test_sentinels_and_their_servers_each_have_a_password_and_share_the_tls_settings(fleet):
    store = fleet.server
    verified_url = partial(store.url_with, ssl_ca_certs=store.certificates.authority)
    assert_works(fleet, verified_url())
    assert_refused_at_once(fleet, verified_url(password=WRONG_PASSWORD), "password")
    assert_refused_at_once(fleet, verified_url(sentinel_password=WRONG_PASSWORD), "sentinel_password")
    assert_refused_at_once(fleet, verified_url(ssl_ca_certs=Certificates(fleet.folder).authority), "certificate")


@side_by_side(plain=(Sentinels,))
def test_sentinels_may_have_a_user_of_their_own(fleet):
    password = f"{PASSWORD}-watcher"
    for sentinel in fleet.server.sentinels:
        sentinel.call("acl", "setuser", "watcher", "on", f">{password}", "+@all")
    assert_works(fleet, fleet.server.url_with(sentinel_username="watcher", sentinel_password=password))


@side_by_side(tls=(partial(with_tls, RedisCluster),))
def test_a_clusters_password_and_tls_settings_follow_a_redirection(fleet):
    store = fleet.server
    verified_url = partial(store.others[0].url_with, ssl_ca_certs=store.certificates.authority)
    assert_works(fleet, verified_url())
    assert_refused_at_once(fleet, verified_url(password=WRONG_PASSWORD), "password")
    assert_refused_at_once(fleet, verified_url(ssl_ca_certs=Certificates(fleet.folder).authority), "certificate")
