"""The erasure that goes with every scoring of a lake: what is due before it, and what after."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from nirboard.erase.pages import pages_left, pages_of, pages_written_before, take_back
from nirboard.erase.redact import redact_events
from nirboard.erase.rewrite import rename_labels, unite_spellings
from nirboard.erase.sources import names_in_reads, rename_sources, source_names
from nirboard.erase.sweep import sweep
from nirboard.erase.traces import Traces, users_named_in
from nirboard.erase.tracked import clean_tracked
from nirboard.errors import LakeError, UnfinishedErasureError
from nirboard.home import InHome
from nirboard.lake import memory
from nirboard.lake.forgotten import Register
from nirboard.lake.retention import due_events, erase_text, purge
from nirboard.lake.tables import KEY_FINGERPRINT, Lake
from nirboard.lake.workspace import Workspace, no_lake
from nirboard.privacy import Key
from nirboard.spark.faults import scrubbed
from nirboard.tracking.store import Store

_RECORDS_OF_RUNS = (InHome.REPORTS, InHome.DRAFTS, InHome.OUTBOX, InHome.ALERTS, InHome.CANARIES)


def is_erasure_due(workspace: Workspace) -> bool:
    """Whether the lake may hold text that has outlived its time, or is a forgotten person's."""
    lake, privacy = workspace.lake, workspace.config.settings.privacy
    with scrubbed("Opening the lake"):
        is_unswept = _is_unswept(lake, lake.properties() or {})
    return privacy.keep == "none" or bool(privacy.retention_days) or is_unswept


def before_scoring(workspace: Workspace, *, may_rescore: bool) -> Key | None:
    """Bring the stored events in line with the shipped rules and the list of the forgotten.

    Returns the lake's key. An account that lacks it leaves this work to one that has it.
    """
    lake = workspace.lake
    with scrubbed("Opening the lake"):
        if (properties := lake.properties()) is None:
            raise no_lake(lake.location)
        key = memory.key_at_hand(workspace.home, properties[KEY_FINGERPRINT])
        if may_rescore and (news := memory.news(workspace.config, properties, key)):
            lake.set_properties("events", news)
            properties |= news
        is_unswept = _is_unswept(lake, properties)
    is_outdated = may_rescore and properties[memory.SHIPPED_RULES] != memory.shipped_rules()
    if memory.OLD_SPELLINGS in properties:
        unite_spellings(workspace)
    if key and is_unswept:
        sweep(workspace, key)
    if key and is_outdated:
        redact_events(workspace, key)
    if not key and (is_unswept or is_outdated):
        workspace.progress.warn("some stored text is due to be erased, which needs the lake's key")
    return key


def after_scoring(workspace: Workspace, key: Key | None) -> None:
    """Erase the text that is no longer kept, and finish any erasure that is under way."""
    _apply_retention(workspace)
    with scrubbed("Opening the lake"):
        is_owed = key and _is_unfinished(workspace.lake, key)
    if key and is_owed:
        try:
            finish_erasure(workspace, key)
        except UnfinishedErasureError as error:  # which must not hold back every later board
            workspace.progress.warn(str(error))
    warn_of_pages(workspace)


def finish_erasure(workspace: Workspace, key: Key) -> None:
    """Remove the last traces of what was erased: in reports, in MLflow and in old Delta files."""
    lake, left = workspace.lake, None
    with workspace.step("Cleaning the records of past runs"):
        rename_labels(lake)
        if lake.exists("forgotten"):
            left = _clean_records(workspace, key)
    purge(workspace)
    if left:
        raise UnfinishedErasureError(left)
    with scrubbed("Ending the erasure"):
        lake.set_properties("events", {memory.ERASING: "false"})


def warn_of_pages(workspace: Workspace) -> None:
    """Name the files outside the home that show text which the lake has erased."""
    for page in pages_left(workspace.home):
        workspace.progress.warn(
            f"{page} shows erased text and lies outside the home; delete it yourself"
        )


def _is_unswept(lake: Lake, properties: Mapping[str, str]) -> bool:
    return lake.exists("forgotten") and properties.get(memory.SWEPT) != str(
        lake.version("forgotten")
    )


def _is_unfinished(lake: Lake, key: Key) -> bool:
    """An erasure was cut short, or a source with a forgotten user's id has been read again."""
    if (lake.properties() or {}).get(memory.ERASING) == "true":
        return True
    if not (users := Register.of(lake).users):
        return False
    return bool(users_named_in(names_in_reads(lake), key, users))


def _apply_retention(workspace: Workspace) -> None:
    home, privacy = workspace.home, workspace.config.settings.privacy
    if not (privacy.keep == "none" or privacy.retention_days):
        return
    cutoff = datetime.now(UTC) - timedelta(privacy.retention_days or 0)
    with workspace.step("Erasing text that is no longer kept"):
        due = due_events(workspace.lake, None if privacy.keep == "none" else cutoff)
        pages = pages_of(home, due)
        if privacy.retention_days:
            pages += pages_written_before(home, cutoff)
        take_back(workspace, pages)
        erase_text(workspace.lake, due)
    purge(workspace, ["events"])


def _clean_records(workspace: Workspace, key: Key) -> str | None:
    """Returns what is left. The lake's own names go last, since they show what to look for."""
    home, lake = workspace.home, workspace.lake
    names, register = source_names(lake), Register.of(lake)
    traces = Traces.of(
        names,
        users_named_in(names, key, register.users),
        lambda name: register.has_session(name) or register.has_session(key.pseudonym("id", name)),
    )
    for folder in _RECORDS_OF_RUNS:
        traces.clean_folder(home / folder)
    try:
        clean_tracked(home, Store.of(workspace.config.settings.mlflow, home), traces)
    except LakeError as error:
        return str(error)
    if traces.renames:
        lake.set_properties("events", {memory.ERASING: "true"})
        rename_sources(lake, traces.rename)
    return None
