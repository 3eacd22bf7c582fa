"""Times the built packages beside their peers. With no words, it runs every workload."""

import argparse
import sys
from collections.abc import Iterable, Iterator

import costs
import duplicates
import inputs
import launch
import page
from workload import HEADINGS, Figure, RustWorkload, Workload, fastest_peers
from workloads import WORKLOADS

# The other measurements run only when they are named. These are the things that `cargo xtask bench` prepares for each.
NEEDS = {
    "inputs": {"python", "node", "wasm"},
    "duplicates": {"python", "node", "system"},
    "costs": {"python", "system"},
}

failures: list[str] = []


def fail(name: str, error: Exception) -> None:
    failures.append(name)
    print(f"{name}: FAILED: {launch.reason(error)}", flush=True)


def show(columns: str, headings: list[str], lines: Iterable[list[str]]) -> list[list[str]]:
    """Prints a table as its lines are measured, and gives it back, headings first."""
    print(f"\n{columns.format(*headings)}")
    table = [headings]
    for cells in lines:
        print(columns.format(*cells), flush=True)
        table.append(cells)
    return table


def run_workloads(workloads: list[Workload | RustWorkload]) -> list[Figure]:
    """Prints every peer's figure, and gives those that the page shows."""
    shown = []

    def lines() -> Iterator[list[str]]:
        for workload in workloads:
            try:
                figures = workload.measure()
            except (launch.Failure, OSError) as error:
                fail(workload.name, error)
                continue
            shown.extend(fastest_peers(figures))
            yield from (figure.cells() for figure in figures)

    show("{:40} {:>10}  {:28} {:>10} {:>7} {:>6}  {}", HEADINGS, lines())
    return shown


def run_inputs(calls: list[inputs.Call]) -> list[list[str]]:
    """Prints the cost of every form of input, and gives a table of the worst in each binding."""
    worst: dict[str, inputs.Cost] = {}

    def lines() -> Iterator[list[str]]:
        for call in calls:
            try:
                forms = call.measure()
            except launch.Failure as error:
                fail(call.name, error)
                continue
            for cost in forms:
                worst[call.runtime] = max(cost, worst.get(call.runtime, cost), key=lambda cost: cost.ratio)
                yield cost.cells()

    columns = "{:28} {:28} {:>9} {:>9} {:>7}  {}"
    show(columns, inputs.HEADINGS, lines())
    return show(columns, ["worst of each binding", *inputs.HEADINGS[1:]], (cost.cells() for cost in worst.values()))


def run_duplicates() -> list[list[str]]:
    return show("{:28} {:26} {:26} {:36} {}", duplicates.HEADINGS, duplicates.lines())


def run_costs() -> list[list[str]]:
    return show("{:50} {:>16}  {}", costs.HEADINGS, costs.lines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    words_help = f"run the workloads whose names hold all of these; or one of {', '.join(NEEDS)}"
    parser.add_argument("words", nargs="*", help=f'{words_help}. Words after "inputs" pick among its calls')
    parser.add_argument("--write", action="store_true", help="run everything, and rewrite docs/performance.md and .svg")
    parser.add_argument("--needs", action="store_true", help="only list what must be built or installed first")
    options = parser.parse_args()
    if options.write and options.words:
        parser.error("--write runs everything, so it takes no words")

    words = [word.lower() for word in options.words]
    part = words.pop(0) if words and words[0] in NEEDS else "workloads"
    candidates = inputs.CALLS if part == "inputs" else WORKLOADS
    rows = [row for row in candidates if all(word in row.name.lower() for word in words)]
    if not rows:
        sys.exit("\n".join(["No name holds all of those words. The names are:", *(row.name for row in candidates)]))

    if options.needs:
        needs = NEEDS[part] if part in ("duplicates", "costs") else {row.runtime for row in rows}
        print(*sorted(needs.union(*NEEDS.values()) if options.write else needs), sep="\n")
    elif options.write:
        figures = run_workloads(WORKLOADS)
        tables = {"inputs": run_inputs(inputs.CALLS), "duplicates": run_duplicates(), "costs": run_costs()}
        if not failures:
            page.write(figures, tables)
    elif part == "workloads":
        run_workloads(rows)
    elif part == "inputs":
        run_inputs(rows)
    elif part == "duplicates":
        run_duplicates()
    else:
        run_costs()
    if failures:
        sys.exit(f"These could not be measured: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
