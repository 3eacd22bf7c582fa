"""Lists of IDs as a table or a log would have them: all different, from many years, and the same in every run."""

import uuid
from datetime import UTC, datetime
from random import Random

COUNT = 4_096
FIRST_MS, LAST_MS = 1_450_000_000_000, 1_790_000_000_000
TWITTER_EPOCH_MS, DISCORD_EPOCH_MS = 1_288_834_974_657, 1_420_070_400_000
CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

random = Random(1)


def base32(number: int, width: int) -> str:
    return "".join(CROCKFORD[number >> 5 * place & 31] for place in reversed(range(width)))


def uuid7_at(unix_ms: int) -> uuid.UUID:
    return uuid.UUID(int=unix_ms << 80 | 7 << 76 | random.getrandbits(12) << 64 | 2 << 62 | random.getrandbits(62))


def snowflakes(epoch_ms: int) -> list[str]:
    return [str(unix_ms - epoch_ms << 22 | random.getrandbits(22)) for unix_ms in UNIX_MS]


def spoilt(text: str) -> str:
    """The text cut short, or with one wrong character, or a word that a faulty client sends in its place."""
    place = random.randrange(len(text))
    wrong = f"{text[:place]}!{text[place + 1 :]}"
    return random.choice([f"{text[:place]}...", wrong, wrong, random.choice(["", "null", "undefined"])])


def mixed(texts: list[str], bad_share: float = 0) -> list[str]:
    """The texts with a quarter of them in the other case, and that share of them spoilt."""
    cased = [text.swapcase() if random.random() < 0.25 else text for text in texts]
    return [spoilt(text) if random.random() < bad_share else text for text in cased]


UNIX_MS = random.sample(range(FIRST_MS, LAST_MS), COUNT)
TIMES = [datetime.fromtimestamp(unix_ms // 1000, UTC).isoformat() for unix_ms in UNIX_MS]
TWEETS, MESSAGES = snowflakes(TWITTER_EPOCH_MS), snowflakes(DISCORD_EPOCH_MS)
UUID7S = [str(uuid7_at(unix_ms)) for unix_ms in UNIX_MS]
ULIDS = [base32(unix_ms << 80 | random.getrandbits(80), 26) for unix_ms in UNIX_MS]
OBJECT_IDS = [f"{unix_ms // 1000:08x}{random.getrandbits(64):016x}" for unix_ms in UNIX_MS]
TYPEIDS = [base32(uuid.UUID(text).int, 26).lower() for text in UUID7S]
