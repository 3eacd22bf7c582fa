"""The rows that time a single call on Snowflake IDs."""

from generators import NODE, PYTHON, peers, setup_of_all
from race import Race

PYTHON_DECODERS = """
from snowflake_id_toolkit import TwitterSnowflakeID as Twitter
from snowmint import Layout
layout, epoch, text = Layout("leaf"), 1288834974657, "1785223470585921538"
"""

# V8 may put off joining a string until it is read, so `read` makes both sides finish the work.
READ = """
const lastCode = new Uint16Array(1);
const read = (text) => ((lastCode[0] = text.charCodeAt(text.length - 1)), text);
"""

# The texts vary, so that V8 can't decode one at compile time.
JS_DECODERS = """
const layout = new (require("snowmint").Layout)("discord");
const sapphire = require("@sapphire/snowflake").DiscordSnowflake;
const texts = Array.from({ length: 1024 }, (_, index) => `${1056191128120082432n + BigInt(index) * 987654321987n}`);
const parts = [null, null, null, null];
const keep = (time, worker, process, sequence) => {
  parts[0] = time; parts[1] = worker; parts[2] = process; parts[3] = sequence;
  return parts;
};
const readOurs = ({ unixMs, fields }) => keep(unixMs, fields.worker, fields.process, fields.sequence);
const readTheirs = ({ timestamp, workerId, processId, increment }) => keep(timestamp, workerId, processId, increment);
"""


def js_decode(runtime, target):
    return Race(
        f"{runtime} decode of text",
        JS_DECODERS,
        "readOurs(layout.decode(texts[call & 1023]))",
        {"@sapphire/snowflake": "readTheirs(sapphire.deconstruct(texts[call & 1023]))"},
        target,
        agree=True,
    )


ROWS = [
    Race("python next()", setup_of_all(PYTHON), "ids.next()", peers(PYTHON), 5, targets={"kitx-snowflake": 1.1}),
    Race(
        "python decode of text, all fields",
        PYTHON_DECODERS,
        "((id := layout.decode(text)).unix_ms, (fields := id.fields)['worker'], fields['sequence'])",
        {"snowflake-id-toolkit": "((id := Twitter(text)).timestamp_ms(epoch), id.node_id(), id.sequence())"},
        3,
        agree=True,
    ),
    Race(
        "python unix_ms of text",
        PYTHON_DECODERS,
        "layout.unix_ms(text)",
        {"snowflake-id-toolkit": "Twitter(text).timestamp_ms(epoch)"},
        5,
        agree=True,
    ),
    Race("node next()", setup_of_all(NODE), "ids.next()", peers(NODE), 1.6),
    Race(
        "node nextString()",
        READ + setup_of_all(NODE),
        "read(ids.nextString())",
        {name: f"read({call}.toString())" for name, call in peers(NODE).items()},
        1.6,
    ),
    js_decode("node", 1.5),
    Race(
        "node unixMs of text",
        JS_DECODERS,
        "layout.unixMs(texts[call & 1023])",
        {"@sapphire/snowflake": "sapphire.timestampFrom(texts[call & 1023])"},
        1,
        agree=True,
    ),
    js_decode("chromium", 1),
]
