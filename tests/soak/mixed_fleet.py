"""Runs an earlier release beside the built packages, on the same state file, namespaces and tags."""

import argparse
import secrets
import sys
from pathlib import Path
from random import Random

from harness import children
from harness.prerequisites import tool
from soak import schedule
from soak.client import Release
from soak.cluster import PACKAGES, Cluster
from soak.summary import reported

NEW = Release("new")
STAGE_S = 9
# Each of these hands a worker from one client to another, and so between the releases.
FAULTS = {name: schedule.CLIENT_FAULTS[name] for name in ("kill", "stop", "cut_network")}


def old_release(folder):
    """The packages in a folder. Were they missing, the installed ones would silently stand in, so that is checked."""
    env = {"PYTHONPATH": str(folder / "python"), "NODE_PATH": str(folder / "node_modules")}
    for command in (
        [sys.executable, "-c", "import snowmint; print(snowmint.__file__)"],
        [tool("node"), "--print", "require.resolve('snowmint')"],
    ):
        loaded = Path(children.run(command, env=env).strip())
        if not loaded.is_relative_to(folder):
            sys.exit(f"The old release is not in {folder}: {loaded} was loaded instead.")
    return Release("old", env, has_deadlines=False)


def handovers(sources, random):
    pairs = schedule.pairs(FAULTS, sources)
    while True:
        for pair in random.sample(pairs, len(pairs)):
            yield *pair, random.uniform(*schedule.SHORT_S)


def rolling_deploy(cluster):
    """The old release makes the state and the records. Then each stage replaces one more client of every source."""
    random, sources = Random(cluster.seed), list(cluster.tallies)
    faults = handovers(sources, random)
    cluster.wait_for_ids()
    for replica in range(len(PACKAGES)):
        for source in sources:
            client = cluster.clients_of(source)[replica]
            client.process.kill()
            client.release = NEW
            cluster.start(client)
            cluster.fault_counts["upgrade"] += 1
        schedule.inflict(cluster, faults, STAGE_S, random)
        cluster.wait_for_ids()
    cluster.finish()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the earlier packages, in python/ and node_modules/")
    parser.add_argument("seed", type=int, nargs="?", default=secrets.randbelow(1_000_000))
    options = parser.parse_args()
    cluster = Cluster(options.seed, release=old_release(options.folder.resolve()))
    with reported(cluster), cluster:
        rolling_deploy(cluster)


if __name__ == "__main__":
    main()
