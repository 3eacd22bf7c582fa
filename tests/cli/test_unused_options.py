"""A flag, a parameter or a member that would have no effect is refused, and dropping it is the way out."""

import json

import pytest
from cli.serving import FIXED

ID = "175928847299117063"


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("generate uuid7", "--tz=+08:00"),
        ("codec encode --prefix ord --plain 1", "--tz=+08:00"),
        ("sql postgresql --layout discord", "--tz=+08:00"),
        ("lease init URL", "--tz=+08:00"),
        ("segments create URL order --start 1 --step 10", "--tz=+08:00"),
        ("completions bash", "--tz=+08:00"),
        ("completions bash", "--json"),
    ],
)
def test_a_global_flag_with_no_use_is_refused(snowmint, sqlite_url, command, flag):
    command = command.replace("URL", sqlite_url).split()
    for arguments in ([*command, flag], [flag, *command]):
        assert f"{flag.split('=')[0]} has no use" in snowmint(*arguments, status=2).errors
    assert snowmint(*command).text


def test_a_zone_is_taken_beside_a_time(snowmint):
    zoned, utc = (snowmint("generate", "ulid", "--time", "2024-01-01", "--tz", zone).text for zone in ("+08:00", "UTC"))
    assert zoned[:10] < utc[:10]


def test_a_parameter_with_no_use_is_refused(serve):
    service = serve(*FIXED)
    for path, surplus in [
        ("/api/snowflake/batch?count=1", "&encodng=hex"),
        ("/api/snowflake/batch?count=1", "&count=2"),
        ("/api/snowflake/get/any", "?count=100"),
        (f"/api/snowflake/decode/{ID}", "?layout=discord"),
        (f"/decodeSnowflakeId?snowflakeId={ID}", "&tz=Asia/Shanghai"),
        (f"/decodeSnowflakeId?snowflakeId={ID}", "&snowflakeId=1"),
    ]:
        refused = service.ask(path + surplus)
        assert refused.status == 400 and refused.value["code"] == "invalid_option", surplus
        assert surplus[1:].split("=")[0] in refused.value["message"]
        assert service.ask(path).status == 200


@pytest.mark.parametrize("member", [{"layout": "discord"}, {"alow_rounded": True}, {"allow_rounded": "yes"}])
def test_a_member_of_the_body_with_no_use_is_refused(serve, member):
    reply = serve(*FIXED).ask("/api/snowflake/decode", json.dumps({"ids": [ID], **member}))
    assert reply.status == 400 and reply.value["code"] == "invalid_option"
