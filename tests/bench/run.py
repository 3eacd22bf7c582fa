"""Runs the benchmark rows whose names contain any of the words, or all of them, and prints a table."""

import sys

import calls
from figures import HEADINGS, Figure

ROWS = calls.ROWS
LINE = "{:44} {:>12}  {:26} {:>12} {:>7} {:>9}  {}"


def figures_of(row):
    try:
        return row.measure()
    except Exception as error:
        return [Figure("", failure=str(error) or repr(error))]


def main(words):
    print(LINE.format(*HEADINGS))
    for row in ROWS:
        if not words or any(word in row.name for word in words):
            for figure in figures_of(row):
                print(LINE.format(row.name, *figure.cells()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
