"""In the service, a parameter or a member that would have no effect is refused, and dropping it is the way out."""

import json

import pytest
from cli.serving import FIXED

ID = "175928847299117063"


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
