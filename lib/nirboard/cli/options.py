"""The arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEMO_HOME = Path("nirboard-demo")


class TrackChoice(StrEnum):
    LIVE = "live"
    SHADOW = "shadow"
    BENCHMARK = "benchmark"


class DesignChoice(StrEnum):
    RANDOMISED = "randomised"
    PAIRED = "paired"
    OBSERVATIONAL = "observational"


class UnitChoice(StrEnum):
    SESSION = "session"
    USER = "user"


class FlawChoice(StrEnum):
    SIMPSON = "simpson"
    RAMP = "ramp"
    UNLOGGED_RAMP = "unlogged-ramp"
    LATE_ENTRANT = "late-entrant"
    LOST_SESSIONS = "lost-sessions"


Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...", help="Log files, folders or globs, or Delta tables by path or name."
    ),
]
Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="Log files, folders of them, or globs.")
]
Home = Annotated[Path, Option(help="Holds the lake, the reports, MLflow's store and the key.")]
Config = Annotated[
    Path | None, Option(help="A folder made by `nirboard init`, or a YAML file of settings.")
]
Master = Annotated[str | None, Option(help="Spark master. Default: all local cores.")]
Where = Annotated[
    str | None, Option(help="SQL condition that picks a table's rows, or the sessions in files.")
]
Reread = Annotated[
    bool, Option("--reread", help="Open every file, and remove the events deleted from them.")
]
Source = Annotated[
    list[str] | None,
    Option("--source", metavar="SOURCE", help="Count only the sessions of this. Default: all."),
]
Window = Annotated[
    str | None, Option(metavar="28d|all", help="Days that end at the newest session. Default: 28d.")
]
AsOf = Annotated[
    str | None, Option(metavar="DATE", help="End the window with this UTC day, or at this time.")
]
Track = Annotated[TrackChoice | None, Option(help="Default: live if any, else the largest.")]
Design = Annotated[DesignChoice | None, Option(help="How sessions were given to models.")]
Treatment = Annotated[
    str | None, Option(metavar="FIELD", help="What is compared, such as attributes.prompt.")
]
Stratum = Annotated[
    list[str] | None, Option(metavar="FIELD", help="Match on this; fixed before the model acts.")
]
Covariate = Annotated[
    list[str] | None, Option(metavar="FIELD", help="A number known beforehand, for CUPED.")
]
Balance = Annotated[
    list[str] | None, Option(metavar="FIELD", help="Check that the models share its values alike.")
]
By = Annotated[list[str] | None, Option(metavar="FIELD", help="Drill down by this.")]
Unit = Annotated[UnitChoice | None, Option(help="What the router chose a model for.")]
Shares = Annotated[
    str | None, Option(metavar="a=0.9,b=0.1", help="The router's planned shares, if constant.")
]
Allocation = Annotated[
    Path | None, Option(metavar="FILE", help="The allocation file. Default: routing.file.")
]
Reference = Annotated[
    list[str] | None, Option(metavar="MODEL", help="Part of a fixed baseline for trends.")
]
Test = Annotated[
    tuple[str, str] | None, Option(metavar="MODEL MODEL", help="Run a randomisation test on these.")
]
Json = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Sessions = Annotated[int, Option(min=1, help="How many sessions to simulate.")]
Plant = Annotated[FlawChoice | None, Option(help="A flaw in the experiment, to see it handled.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same logs.")]
