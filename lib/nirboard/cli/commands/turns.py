"""`nirboard turns`"""

from typing import TYPE_CHECKING, Any

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, print_json
from nirboard.words import MISSING, percent

if TYPE_CHECKING:
    from nirboard.stats import Row

_TITLES = {
    "errors": "Turns with tool calls in which the model made an error, by turn number",
    "corrections": "Turns in which the person corrected the model, by turn number",
}


def turns(
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    treatment: opt.Treatment = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Show errors and corrections by how far into a session they came."""
    from nirboard.board.turns import rates_by_turn
    from nirboard.cli.printing.findings import print_notes, print_simulated, print_table
    from nirboard.lake.workspace import open_workspace

    end = opt.parse_as_of(as_of)
    settings = opt.configure(config, window=window, track=track, treatment=treatment, master=master)
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        rows, simulated = rates_by_turn(workspace, end)
    found = [_entry(row) for row in rows if row.raw is not None]
    if as_json:
        print_json({"simulated": simulated, "rows": found})
        return
    print_simulated(simulated)
    for metric, title in _TITLES.items():
        own = sorted((e for e in found if e["metric"] == metric), key=lambda e: e["model"])
        if not own:
            print_notes([f"\n{title}: no data."])
            continue
        columns = {
            "Model": [entry["model"] for entry in own],
            "Turn": [entry["turn"] for entry in own],
            "Rate": [percent(entry["rate"]) for entry in own],
            "95% interval": [_interval(entry) for entry in own],
        }
        print_table(title, columns)
    print_notes(["Descriptive: a model shapes which sessions reach a later turn."])


def _entry(row: "Row") -> dict[str, Any]:
    names = {"metric": row.metric, "model": row.model, "turn": row.slice.partition("=")[2]}
    return names | {"rate": row.raw, "low": row.value_low, "high": row.value_high}


def _interval(entry: dict[str, Any]) -> str:
    low, high = entry["low"], entry["high"]
    return MISSING if low is None else f"{percent(low)} to {percent(high)}"
