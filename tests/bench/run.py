"""Times the built packages beside their peers, and counts each generator's duplicates under faults."""

import argparse
import sys

import calls
import column_default
import columns
import crate
import duplicates
import footprint
import page
import standard_library
import stores
import text_ids
import throughput
import uuids
from figures import HEADINGS, Figure, reason

SINGLE_CALLS = [crate, calls, uuids, text_ids, standard_library]
ROWS = [row for part in [*SINGLE_CALLS, throughput, columns, stores, column_default, footprint] for row in part.ROWS]
FIGURE_LINE = "{:48} {:>12}  {:26} {:>12} {:>7} {:>10}  {}"
DUPLICATES_LINE = "{:28} {:26} {:26} {:36} {}"


def run_rows(rows):
    if rows:
        print(FIGURE_LINE.format(*HEADINGS))
    results = {}
    for row in rows:
        try:
            results[row.name] = row.measure()
        except Exception as error:
            results[row.name] = [Figure("", failure=reason(error))]
        for figure in results[row.name]:
            print(FIGURE_LINE.format(*figure.cells(row.name)), flush=True)
    return results


def run_faults(names):
    if names:
        print("\n" + DUPLICATES_LINE.format(*duplicates.HEADINGS))
    lines = []
    for name in names:
        lines.append(duplicates.cells(name))
        print(DUPLICATES_LINE.format(*lines[-1]), flush=True)
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help='run only rows whose names hold one of these; "duplicates" is a name')
    parser.add_argument("--write", action="store_true", help="run everything, and rewrite docs/performance.md and .svg")
    options = parser.parse_args()
    if options.write and options.words:
        parser.error("--write runs every row, so it takes no words")

    def wanted(name):
        return not options.words or any(word in name for word in options.words)

    rows = [row for row in ROWS if wanted(row.name)]
    subjects = list(duplicates.SUBJECTS) if wanted("duplicates") else []
    if not rows and not subjects:
        sys.exit(f"No row matches. The rows are: {'; '.join(row.name for row in ROWS)}; duplicates")
    results, duplicate_lines = run_rows(rows), run_faults(subjects)
    if options.write:
        page.write(results, duplicate_lines)


if __name__ == "__main__":
    main()
