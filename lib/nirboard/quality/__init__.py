"""The quality gate: Great Expectations suites over text-free frames, and their Data Docs."""

import logging
import os
import sys
from importlib import import_module, util

import nirboard.spark  # noqa: F401  (makes it safe for Great Expectations to import Spark Connect)

# Set before Great Expectations is imported.
os.environ["GX_ANALYTICS_ENABLED"] = "false"

# It logs a check that crashes together with the error, and Spark's errors quote cells.
logging.getLogger("great_expectations").setLevel(logging.CRITICAL + 1)


def _load_on_first_use(package: str, name: str) -> None:
    full = f"{package}.{name}"
    if full in sys.modules or not (spec := util.find_spec(full)) or not spec.loader:
        return
    spec.loader = util.LazyLoader(spec.loader)
    module = sys.modules[full] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    setattr(import_module(package), name, module)


# A quarter of its import goes on this module, which only its tests of distributions use.
_load_on_first_use("scipy", "stats")
