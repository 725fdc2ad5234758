"""What a file's place among the others says of it. Only files that the user named are opened."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from nirboard.formats.benchmarks import harbor, inspect_ai, swe_bench, tau2, terminal_bench
from nirboard.formats.benchmarks.trials import Roles
from nirboard.formats.containers.forms import unpacked
from nirboard.formats.harnesses.folders import placed_sessions
from nirboard.formats.records import Record

# Harbor comes first, since a trial's folder may hold another benchmark's report.
_LAYOUTS: Final = (
    harbor.roles,
    terminal_bench.roles,
    tau2.roles,
    inspect_ai.roles,
    swe_bench.roles,
)


def survey(paths: Sequence[Path]) -> dict[Path, Record]:
    """List the files to read, each with the facts that its readers cannot find in it.

    A benchmark's configurations, terminal logs and patches are left out.
    """
    paths = [file for path in paths for file in unpacked(path)]
    roles: Roles = {path: {} for path in paths}
    roles |= dict(placed_sessions(paths)) | benchmark_files(paths)
    return {path: facts for path, facts in roles.items() if facts is not None}


def benchmark_files(paths: Sequence[Path]) -> Roles:
    """Give the role of each file that belongs to a benchmark's folder."""
    roles: Roles = {}
    for layout in _LAYOUTS:
        roles |= layout([path for path in paths if path not in roles])
    return roles
