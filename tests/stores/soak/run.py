"""Puts the built packages through random faults, and fails on a duplicate, a decrease, a crash or a late call."""

import argparse
import secrets
from random import Random

from stores.soak import schedule
from stores.soak.cluster import Cluster
from stores.soak.summary import reported


def soak(cluster, seconds):
    random = Random(cluster.seed)
    cluster.wait_for_ids()
    schedule.inflict(cluster, schedule.every_fault(list(cluster.tallies), random), seconds, random)
    # Every source must recover, with no help but `segments advance`.
    cluster.wait_for_ids()
    cluster.finish()


def main():
    parser = argparse.ArgumentParser(prog="cargo xtask soak", description=__doc__)
    parser.add_argument("seconds", type=int, help="how long the faults go on; 38 is enough for one of each")
    parser.add_argument("seed", type=int, nargs="?", default=secrets.randbelow(1_000_000))
    options = parser.parse_args()
    cluster = Cluster(options.seed)
    with reported(cluster), cluster:
        soak(cluster, options.seconds)


if __name__ == "__main__":
    main()
