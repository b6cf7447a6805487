"""The corpus and a campaign as pytest tests, which xdist spreads over cores and machines.

The controller reads the corpus and makes the plan. Workers get both in xdist's `workerinput`, and
their events ride back on test reports, so they need no shared disk.
"""

import pickle
from typing import Any

import pytest

from dagfuzz.errors import DagfuzzError
from dagfuzz.options import read_options
from dagfuzz.testing.controller import Controller
from dagfuzz.testing.items import WORK_KEY, Collector


def activate(config: pytest.Config, flags: dict[str, Any]) -> None:
    if hasattr(config, "workerinput"):
        work = pickle.loads(config.workerinput[WORK_KEY])
    else:
        try:
            options = read_options(config.invocation_params.dir).overridden(flags)
            has_budget = options.seconds is not None or options.examples is not None
            fuzzes = config.getoption("dagfuzz") or has_budget or set(flags) - {"corpus", "llc"}
            controller = Controller(config, options, bool(fuzzes))
        except DagfuzzError as error:
            raise pytest.UsageError(f"dagfuzz: {error}") from error
        config.pluginmanager.register(controller, "dagfuzz-controller")
        work = controller.work
    config.pluginmanager.register(Collector(work), "dagfuzz-collector")
