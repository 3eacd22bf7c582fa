"""What a run counted, as Markdown tables."""

import contextlib
import sys

from stores.soak.checker import Violation


def table(headings, rules, lines):
    head, *body = (f"| {' | '.join(cells)} |" for cells in [headings, *lines])
    return "\n".join([head, f"|{'|'.join(rules)}|", *body])


def sources_table(tallies):
    packages = sorted({package for tally in tallies.values() for package in tally.ids})
    titles = [f"IDs, {package.title()}" for package in packages]
    lines = [
        [
            source.name,
            *(f"{tally.ids[package]:,}" for package in packages),
            ", ".join(f"{count:,} `{code}`" for code, count in tally.errors.most_common()) or "none",
            f"{tally.longest_call_s:.1f} s",
            f"{tally.longest_pause_s:.1f} s",
        ]
        for source, tally in tallies.items()
    ]
    rules = ["---", *["--:"] * len(packages), "---", "--:", "--:"]
    return table(["source", *titles, "coded errors", "longest call", "longest pause"], rules, lines)


def faults_table(counts):
    names = sorted(counts)
    headings = ["fault", *(name.replace("_", " ") for name in names)]
    return table(headings, ["---", *["--:"] * len(names)], [["times", *(f"{counts[name]:,}" for name in names)]])


def summary(cluster):
    ids = sum(tally.ids.total() for tally in cluster.tallies.values())
    totals = f"Seed {cluster.seed}: {ids:,} IDs through {cluster.fault_counts.total():,} faults."
    advances = sum(tally.advances for tally in cluster.tallies.values())
    totals += f" `segments advance` was run {advances:,} times."
    return "\n\n".join([totals, sources_table(cluster.tallies), faults_table(cluster.fault_counts)])


@contextlib.contextmanager
def reported(cluster):
    """For a command: print the seed at once, and the counts and the verdict at the end."""
    print(f"Running with seed {cluster.seed}.\n", flush=True)
    try:
        yield
    except Violation as violation:
        sys.exit(f"\nFAILED with seed {cluster.seed}. {violation}")
    finally:
        print(summary(cluster), flush=True)
    print("\nPassed.")
