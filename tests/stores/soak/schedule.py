"""Which fault comes when. The seed fixes their order, lengths and sizes, but not how the processes interleave."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

from stores.soak.faults import Faults

INTERVAL_S = 0.75
# Each outlasts a lease. The long ones also outlast deadlines, so that a wait with no end shows.
SHORT_S, LONG_S = (1.5, 3), (12, 28)
SHARE_OF_LONG = 0.1

# Each fault, and the sources that it is for. Segments read no wall clock, and are not safe after a wipe.
CLIENT_FAULTS = {
    "kill": lambda source: True,
    "stop": lambda source: True,
    "fork": lambda source: True,
    "clock_forward": lambda source: source.kind != "segments",
    "clock_back": lambda source: source.kind != "segments",
    "slow_disk": lambda source: source.kind == "host state",
    "slow_network": lambda source: source.has_one_address,
    "cut_network": lambda source: source.has_one_address,
}
STORE_FAULTS = {
    "sentinel_command": lambda source: source.store == "sentinel",
    "sentinel_kill": lambda source: source.store == "sentinel",
    "store_wipe": lambda source: source.has_one_address and source.kind == "lease",
    "store_restart": lambda source: source.has_one_address,
    "standby_promotion": lambda source: source.store == "postgres",
}


def pairs(faults, sources):
    return [(name, source) for name, is_for in faults.items() for source in sources if is_for(source)]


def every_fault(sources, random):
    """Yield (fault, source, seconds) without end. The first round has each pair once, and takes 38 seconds."""
    on_clients, on_stores = pairs(CLIENT_FAULTS, sources), pairs(STORE_FAULTS, sources)
    # A wipe or a failover pauses grants, which would blunt the other faults. So they come late, and then seldom.
    for pair in random.sample(on_clients, len(on_clients)) + on_stores:
        yield *pair, random.uniform(*SHORT_S)
    later_round = 2 * on_clients + on_stores
    while True:
        for pair in random.sample(later_round, len(later_round)):
            yield *pair, random.uniform(*(LONG_S if random.random() < SHARE_OF_LONG else SHORT_S))


def inflict(cluster, schedule, seconds, random):
    """Start a fault of the schedule at each interval, checking all the while. Every one is undone when this returns."""
    faults, under_way = Faults(cluster), []

    def are_all_over():
        for future in [future for future in under_way if future.done()]:
            under_way.remove(future)
            future.result()
        return not under_way

    with ThreadPoolExecutor(max_workers=64) as threads:
        try:
            for _ in range(round(seconds / INTERVAL_S)):
                name, source, length_s = next(schedule)
                under_way.append(threads.submit(getattr(faults, name), source, Random(random.random()), length_s))
                cluster.fault_counts[name] += 1
                cluster.check_for(INTERVAL_S)
                are_all_over()
        finally:
            faults.end_all()
        cluster.check_until(are_all_over)
