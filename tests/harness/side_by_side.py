"""Plays all the scenarios of a test file at once, each on servers of its own, since they mostly wait."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.fleet import Fleet

_outcomes = {}


def side_by_side(**cases):
    """Turn `scenario(fleet, *arguments)` into a test for each case, which is `(make_store, *arguments)`.

    The first such test of a file plays all that are selected, and each reports its own outcome. Every scenario ends
    with a check that no ID was issued twice. It may return figures by name, which are printed and recorded.
    """

    def decorate(scenario):
        def play(case, folder):
            make_store, *arguments = cases[case]
            with make_store() as store:
                fleet = Fleet(store, folder)
                try:
                    with fleet:
                        return scenario(fleet, *arguments)
                finally:
                    # Even after another failure, since a duplicate matters more.
                    fleet.assert_promises_kept()

        @pytest.mark.parametrize("case", cases)
        def test(case, request, tmp_path_factory, record_property):
            if request.node not in _outcomes:
                _play_file(request, tmp_path_factory)
            for name, value in (_outcomes[request.node].result() or {}).items():
                print(f"{request.node.name}: {name} = {value}")
                record_property(name, value)

        test.play = play
        return test

    return decorate


def _play_file(request, folders):
    items = [item for item in request.session.items if item.path == request.path and hasattr(item.obj, "play")]
    with ThreadPoolExecutor(len(items)) as threads:
        for item in items:
            _outcomes[item] = threads.submit(item.obj.play, item.callspec.params["case"], folders.mktemp("fleet"))
