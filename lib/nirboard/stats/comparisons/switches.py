"""Finds the models that replaced others, from when each person used them."""

from collections.abc import Iterator
from itertools import permutations
from typing import Final, NamedTuple

import numpy as np

from nirboard.stats.sums.cells import Cells, Floats, Ints, total
from nirboard.stats.sums.plan import NOBODY, REPOSITORIES, UNTIMED

#: Someone switched if the old model had this share of their use of the two, and then the new one.
_MOSTLY: Final = 0.75
#: Each model needs so many sessions on its side of the switch, of those who switched.
LEAST_SESSIONS: Final = 5


class ModelSwitch(NamedTuple):
    """One model in place of another, from the period `cut` on."""

    old: int
    new: int
    cut: int
    people: Ints  # who used both

    def shared_work(self, cells: Cells) -> Cells:
        """Keep the repositories in which a person used both models, or all if there is none."""
        pair = (self.old, self.new)
        cells = cells.where(np.isin(cells.model, pair) & np.isin(people_of(cells), self.people))
        person = people_of(cells)
        place = person * REPOSITORIES + cells.repository
        shared = np.isin(place, np.intersect1d(*(place[cells.model == m] for m in pair)))
        return cells.where(shared | ~np.isin(person, person[shared]))

    def size(self, cells: Cells) -> float:
        """Count the sessions that can be compared: those of each person's less used model."""
        both = self.shared_work(cells)
        person = people_of(both)
        shape = (len(cells.models), int(person.max()) + 1)
        sessions = total(both.sessions, (both.model, person), shape)
        return float(sessions[[self.old, self.new]].min(axis=0).sum())


def people_of(cells: Cells) -> Ints:
    """Return each cell's person. Where they cannot be told apart, everyone is one."""
    return (
        cells.bucket
        if cells.plan.clusters.within_person
        else np.full_like(cells.bucket, NOBODY + 1)
    )


def find_switches(cells: Cells) -> list[ModelSwitch]:
    """List the larger switches. The first is the latest of those with much to compare."""
    cells = cells.where((cells.period != UNTIMED) & (people_of(cells) != NOBODY))
    if not len(cells.period):
        return []
    person = people_of(cells)
    shape = (len(cells.models), int(person.max()) + 1, len(cells.plan.edges) + 1)
    sessions = total(cells.sessions, (cells.model, person, cells.period), shape)
    found = [(switch.size(cells), switch) for switch in _switches(sessions)]
    largest = max((size for size, _ in found), default=0)
    found.sort(key=lambda one: (one[0] < largest / 5, -one[1].cut, -one[0]))
    return [switch for size, switch in found if size >= largest / 10]


def _switches(sessions: Floats) -> Iterator[ModelSwitch]:
    """`sessions` is by model, person and period."""
    so_far = sessions.cumsum(axis=2)
    used = np.flatnonzero(sessions.sum(axis=(1, 2)) >= LEAST_SESSIONS).tolist()
    for old, new in permutations(used, 2):
        sizes = so_far[[old, new], :, -1].min(axis=0)
        people = np.flatnonzero(sizes)
        before = so_far[[old, new]][:, people]
        after = before[:, :, -1:] - before
        is_cut = (before[0] > _MOSTLY * before.sum(axis=0)) & (
            after[1] > _MOSTLY * after.sum(axis=0)
        )
        is_cut &= (before[0] >= after[0]) & (after[1] >= before[1])
        moved = (is_cut * np.minimum(before[0], after[1])).max(axis=1)
        if moved.sum() >= max(LEAST_SESSIONS, sizes.sum() / 2):
            on_their_side = (before[0] + after[1]).sum(axis=0)
            last = len(on_their_side) - 1 - int(on_their_side[::-1].argmax())
            yield ModelSwitch(old, new, min(last + 1, sessions.shape[2] - 1), people)
