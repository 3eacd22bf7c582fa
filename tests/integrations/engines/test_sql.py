"""The SQL that reads IDs, on the engines that are slow to install or to start."""

import contextlib

import chdb.session
import pytest
from cli.conftest import binary, snowmint  # noqa: F401

from cli import sql_databases as databases

pytest.register_assert_rewrite("cli.sql_reading")

from cli.sql_reading import *  # noqa: E402, F403


@pytest.fixture(scope="module", params=["clickhouse", "spark"])
def database(request, tmp_path_factory):
    if request.param == "spark":
        yield databases.Spark(request.getfixturevalue("spark"))
    else:
        with contextlib.closing(chdb.session.Session(str(tmp_path_factory.mktemp("clickhouse")))) as session:
            yield databases.ClickHouse(session)
