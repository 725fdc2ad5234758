"""Boards of different meanings are never on one trend."""

import json
from dataclasses import fields
from types import SimpleNamespace

from nirboard.configuration import Configuration
from nirboard.lake.runs import LABELLED_TASKS, Run
from nirboard.pipeline.summary import _rules
from nirboard.tracking.history import _terms
from nirboard.tracking.send import _params


def test_a_board_that_labels_corrected_shares_no_line_with_one_that_they_did_not():
    workspace = SimpleNamespace(config=Configuration.load(None))
    blank = {field.name: None for field in fields(Run)}
    blank["configuration"] = json.dumps(workspace.config.for_the_record())
    counts = ({}, {LABELLED_TASKS: 80}, {LABELLED_TASKS: 95})
    runs = [Run(**blank | {"counts": own}) for own in counts]
    for meaning in (_rules, lambda run: _terms(_params(workspace, run))):
        plain, corrected, later = map(meaning, runs)
        assert plain != corrected == later
