"""The TypeScript page's advice for what carries an ID onward: GraphQL, BullMQ and pino."""

import json

import pytest

ODD = 175928847299117063


def test_graphql_carries_text_and_the_pages_scalar_refuses_a_rounded_number(run):
    replies = json.loads(run("use-graphql"))
    assert replies["ID"] == {"text": str(ODD), "literal": str(ODD), "number": "175928847299117060", "bigint": "refused"}
    assert replies["Snowflake"] == {"text": str(ODD), "literal": str(ODD), "number": "refused", "bigint": str(ODD)}


@pytest.mark.parametrize("database", ["redis"], indirect=True)
def test_bullmq_runs_one_job_for_each_id(run):
    assert sorted(run("use-bullmq").split()) == [str(ODD + step) for step in range(100)]


def test_pino_logs_text_as_text_and_a_bigint_as_a_number(run):
    line = json.loads(run("use-pino"))
    assert line["text"] == str(line["bigint"])
    assert isinstance(line["bigint"], int)
    assert line["bigint"] > 2**53
