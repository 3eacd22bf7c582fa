"""Redis with a replica, which Sentinel fails over."""

from urllib.parse import quote, urlencode

from harness.servers.daemon import HOST, PASSWORD, wait_for
from harness.servers.redis import DOWN_AFTER_MS
from harness.servers.replicated import Replicated
from harness.slow_link import SlowLink

SERVICE = "ids"
SENTINEL_PASSWORD = f"{PASSWORD}-sentinel"


class Sentinels(Replicated):
    """Three sentinels that watch a Redis and its replica. They have a password of their own."""

    def _assemble(self):
        self.primary, self.replica = self._add("redis"), self._add("redis")
        self.replica.follow(self.primary)
        self.sentinels = [self._add("sentinel", password=SENTINEL_PASSWORD) for _ in range(3)]
        settings = ["auth-pass", PASSWORD, "down-after-milliseconds", DOWN_AFTER_MS, "failover-timeout", 5000]
        for sentinel in self.sentinels:
            sentinel.call("sentinel", "monitor", SERVICE, HOST, self.primary.port, 2)
            sentinel.call("sentinel", "set", SERVICE, *settings)
        wait_for(self._is_whole)

    @property
    def url(self):
        return self.url_with()

    def url_with(self, *, sentinels=None, password=PASSWORD, **parameters):
        hosts = ",".join(f"{HOST}:{sentinel.port}" for sentinel in sentinels or self.sentinels)
        query = urlencode({"sentinel_password": SENTINEL_PASSWORD, **parameters}, safe="/")
        return f"{self.primary.scheme}+sentinel://:{quote(password, safe='')}@{hosts}/{SERVICE}?{query}"

    def lag(self):
        wait_for(self._is_whole)
        super().lag()

    def kill_primary(self):
        self.primary.kill()
        self._wait_for_promotion()

    def fail_over(self):
        """By command. The old primary goes on taking writes, until the sentinels demote it some ten seconds later."""
        wait_for(lambda: self.sentinels[0].call("sentinel", "failover", SERVICE) == "OK")
        self._wait_for_promotion()

    def wait_for_one_primary(self):
        wait_for(lambda: not self.replica.is_running or self.replica.replication()["role"] == "slave")

    def rejoin(self):
        """A killed primary comes back as a primary, and it is left to the sentinels to demote it."""
        self.replica.recover()
        wait_for(self._is_whole)

    def _wait_for_promotion(self):
        wait_for(self._note_promotion)
        self.primary.call("config", "set", "masterauth", PASSWORD)

    def _note_promotion(self):
        """Swap the roles if the first sentinel has, and say whether it had."""
        is_promoted = self._view(self.sentinels[0])["port"] == str(self.replica.port)
        if is_promoted:
            self.primary, self.replica = self.replica, self.primary
        return is_promoted

    def _is_whole(self):
        """The replica follows, and every sentinel knows of it and of the other two."""
        # On a machine that stalls, the sentinels may fail over unasked.
        self._note_promotion()
        whole = {"flags": "master", "port": str(self.primary.port), "num-slaves": "1", "num-other-sentinels": "2"}
        are_agreed = all(whole.items() <= self._view(sentinel).items() for sentinel in self.sentinels)
        return are_agreed and self.replica.follows(self.primary)

    def _view(self, sentinel):
        lines = sentinel.call("sentinel", "master", SERVICE).split("\n")
        return dict(zip(lines[::2], lines[1::2], strict=True))


class SentinelsBehindProxy(Sentinels):
    """`url` is a plain redis:// one, which follows the primary."""

    def _assemble(self):
        super()._assemble()
        self._proxy = self.enter_context(SlowLink(self))

    @property
    def url(self):
        return self._proxy.url
