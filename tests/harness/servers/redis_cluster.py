"""A Redis Cluster, which can move a key to another node and replace a primary."""

import itertools

from harness.servers.daemon import HOST, PASSWORD, free_port, wait_for
from harness.servers.redis import DOWN_AFTER_MS
from harness.servers.replicated import Replicated


class RedisCluster(Replicated):
    """`primary` has a replica, and all slots but two. Each of `others` has one, which gives it a vote."""

    def _assemble(self):
        self._nodes = [self._add("redis", settings=self._settings()) for _ in range(4)]
        self.primary, *self.others, self.replica = self._nodes
        for node, slots in zip(self._nodes, [(2, 16_383), (0, 0), (1, 1)], strict=False):
            node.call("cluster", "addslotsrange", *slots)
        for epoch, node in enumerate(self._nodes, 1):
            node.call("cluster", "set-config-epoch", epoch)
        for node, peer in itertools.combinations(self._nodes, 2):
            node.call("cluster", "meet", HOST, peer.port, peer.settings["cluster-port"])
        wait_for(lambda: self.replica.call("cluster", "replicate", _name(self.primary)) == "OK")
        wait_for(lambda: self.replica.follows(self.primary))
        wait_for(lambda: all("slave" in node.call("cluster", "nodes") for node in self._nodes))
        wait_for(self._is_up)

    def _settings(self):
        return {
            "cluster-enabled": "yes",
            "cluster-port": free_port(),
            "cluster-node-timeout": DOWN_AFTER_MS,
            # A replica may take over however far behind it is.
            "cluster-replica-validity-factor": 0,
            "tls-cluster": "yes" if self.certificates else "no",
        }

    @property
    def url(self):
        """That of the first primary while it lives, and then that of a node which holds no keys."""
        return next(node.url for node in self._nodes if node.is_running)

    def kill_primary(self):
        self.primary.kill()
        self.primary, self.replica = self.replica, self.primary
        wait_for(lambda: self.primary.replication()["role"] == "master" and self._is_up())

    def begin_moving_slots(self):
        """Move every key to another node, but not yet its slot, so that `primary` answers ASK. Gives the slots."""
        source, target = self.primary, self.others[-1]
        keys = {key: source.call("cluster", "keyslot", key) for key in source.call("keys", "*").split()}
        for key, slot in keys.items():
            target.call("cluster", "setslot", slot, "importing", _name(source))
            source.call("cluster", "setslot", slot, "migrating", _name(target))
            source.call("migrate", HOST, target.port, key, 0, 60_000, "auth", PASSWORD)
        return list(keys.values())

    def move_slots(self):
        """Move every key and its slot to another node, so that `primary` answers MOVED."""
        target = self.others[-1]
        for slot in self.begin_moving_slots():
            for node in (target, self.primary, self.others[0]):
                node.call("cluster", "setslot", slot, "node", _name(target))

    def _is_up(self):
        return all("cluster_state:ok" in node.call("cluster", "info") for node in self._nodes if node.is_running)


def _name(node):
    return node.call("cluster", "myid")
