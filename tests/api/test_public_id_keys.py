"""Nothing that a program prints, logs or stores shows a codec's key."""

import copy
import pickle

import pytest
from harness import children
from harness.prerequisites import tool
from snowmint import IdCodec, SnowmintError

KEY = "hunter2-hunter2-hunter2-hunter2-hunter2"


def test_a_keyed_codec_shows_no_key_and_copies_but_does_not_pickle():
    orders = IdCodec("ord", KEY)
    assert repr(orders) == "IdCodec('ord', <hidden key>, kind='int')"
    assert copy.copy(orders).encode(1) == copy.deepcopy(orders).encode(1) == orders.encode(1)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="keyed IdCodec"):
            pickle.dumps(orders, protocol)


def test_a_plain_codec_pickles():
    assert repr(pickle.loads(pickle.dumps(IdCodec.plain("user", "uuid")))) == "IdCodec.plain('user', kind='uuid')"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: IdCodec(KEY, "ord"),
        lambda: IdCodec("ord", KEY[:20]),
        lambda: IdCodec("ord", KEY * 30),
        lambda: IdCodec("ord", KEY + "\n"),
        lambda: IdCodec("ord", KEY.encode()),
        lambda: IdCodec("ord", KEY, kind=KEY),
        lambda: IdCodec.plain("ord", KEY),
        lambda: IdCodec("ord", KEY).decode(KEY),
        lambda: IdCodec("ord", KEY).encode(KEY),
        lambda: IdCodec("ord", KEY, kind="uuid").encode(KEY),
    ],
)
def test_no_error_shows_a_key_that_is_in_the_wrong_place(mistake):
    with pytest.raises(SnowmintError) as caught:
        mistake()
    assert "hunter2" not in repr(caught.value)


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_javascript_shows_no_key_either(package):
    source = f"""
        const {{ IdCodec }} = require("{package}");
        const [key, {{ inspect }}] = ["{KEY}", require("node:util")];
        const orders = new IdCodec("ord", key);
        console.log(inspect(orders, {{ showHidden: true, depth: 9, getters: true }}), JSON.stringify(orders));
        const mistakes = [[key, "ord"], ["ord", key, key], ["ord", key, {{ key }}], ["ord", key, {{ kind: key }}]];
        mistakes.push(["ord", key + "\\ud800"], ["ord", Buffer.from(key)], ["ord", undefined]);
        for (const mistake of mistakes) {{
            try {{ new IdCodec(...mistake); }} catch (error) {{ console.log(error.message, error.code); }}
        }}
    """
    output = children.run([tool("node"), "--eval", source])
    assert '{"prefix":"ord","kind":"int"}' in output
    assert (output.count("invalid_option"), "hunter2" in output) == (7, False)
