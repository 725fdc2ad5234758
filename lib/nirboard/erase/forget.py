"""Puts a user or a session on the list of the forgotten. All the rest follows from that list."""

from collections.abc import Iterable

import pyarrow as pa
from pyspark.sql import functions as F

from nirboard.erase.sources import source_names
from nirboard.erase.sweep import mixes_of, sessions_now, threads_of
from nirboard.erase.traces import users_named_in
from nirboard.identity import AS_SPELT
from nirboard.lake.forgotten import Listed, Register, add_forgotten
from nirboard.lake.memory import OLD_SPELLINGS
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.privacy import Key
from nirboard.privacy.addresses import spellings
from nirboard.spark.arrow import as_frame


def list_user(lake: Lake, key: Key, user: str) -> bool:
    """List a user, by raw id or pseudonym. Returns whether the lake knows of them.

    A raw id is only ever compared as its pseudonym, so it reaches no query plan.
    """
    user = user.strip()
    wanted = {key.pseudonym("user", user), *([user] if user.startswith("user-") else [])}
    if OLD_SPELLINGS in (lake.properties() or {}):
        wanted.update(map(key.pseudonym_as_spelt, spellings(user)))
    found = _pseudonyms_among(lake, wanted) or (wanted & Register.of(lake).users)
    if not found and not users_named_in(source_names(lake), key, wanted):
        return False
    own = () if user in found else (key.pseudonym("user", user),)
    add_forgotten(lake, [Listed("user", pseudonym) for pseudonym in {*found, *own}])
    return True


def list_session(workspace: Workspace, key: Key, session: str) -> bool:
    """List a session, by raw id or pseudonym. Returns whether the lake knows of it."""
    names = session, session.strip(), key.pseudonym("id", session.strip())
    events = sessions_now(workspace)
    mixes = mixes_of(events, F.col("session").isin(*names) | F.col("session_id").isin(*names))
    add_forgotten(
        workspace.lake, [entry for own in mixes.values() for entry in threads_of(own, key)]
    )
    return bool(mixes) or any(map(Register.of(workspace.lake).has_session, names))


def _pseudonyms_among(lake: Lake, wanted: Iterable[str]) -> set[str]:
    """Every pseudonym of the users who have one of these."""
    names = F.array("user_id", F.try_element_at("hints", F.lit(AS_SPELT)))
    known = (
        lake.read("events").select("user_id", F.explode(names).alias("name")).dropna().distinct()
    )
    asked = as_frame(lake.spark, pa.table({"name": pa.array(wanted, pa.string())}))
    users = known.join(asked, "name", "left_semi").select("user_id")
    return {row.name for row in known.join(users, "user_id", "left_semi").collect()}
