"""Slips with a lease's settings that would cost uniqueness or a password."""

import pytest
from snowmint import IdGenerator, Lease


def test_the_span_is_lowered_only_once_no_longer_lease_is_out(snowmint, tmp_path):
    url = f"sqlite://{tmp_path}/ids.db"
    snowmint("lease", "init", "--assume-new", url, "--ttl-ms", 600_000)
    with IdGenerator("standard", {"worker": Lease(url, ttl_ms=600_000)}) as ids:
        ids.next()
        assert "stop the clients" in snowmint("lease", "init", "--assume-new", url, "--ttl-ms", 10_000, status=1).errors
    snowmint("lease", "init", "--assume-new", url, "--ttl-ms", 10_000)
    with IdGenerator("standard", {"worker": Lease(url)}) as ids:
        assert ids.next() > 0


@pytest.mark.parametrize("rest", ["u@127.0.0.1/db&password=hunter2", "u%3Ahunter2@127.0.0.1/db"])
def test_a_mistyped_url_is_refused_without_its_password(snowmint, rest):
    errors = snowmint("lease", "list", f"postgres://{rest}", status=2).errors
    assert "[invalid_option]" in errors and "hunter2" not in errors
