import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nirboard.errors import ConfigError
from nirboard.experiment import SLOTS, Experiment, Split, slot_of
from nirboard.experiment.document import dumps, loads
from nirboard.experiment.ramp import Rivals

DOCS = Path(__file__).parents[2] / "docs"
PUBLISHED = json.loads((DOCS / "reference/assignment-vectors.json").read_text(encoding="utf-8"))
UNITS = [f"user-{n}" for n in range(4000)]
B_FOR_A = Rivals(candidate="b", incumbent="a")


def holders(experiment, model, stratum=None):
    return {unit for unit in UNITS if experiment.assign(unit, stratum).model == model}


def owners(split):
    return {n: m for m, spans in split.ranges.items() for span in spans for n in range(*span)}


def test_the_published_vectors_hold():
    experiment = loads(json.dumps(PUBLISHED["allocation"]).encode())
    for vector in PUBLISHED["vectors"]:
        assert slot_of(experiment.current.salt, vector["unit"]) == vector["slot"]
        found = experiment.assign(vector["unit"], vector["stratum"])
        assert (found.model, found.probability) == (vector["model"], vector["probability"])


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_javascript_in_the_docs_matches_the_vectors():
    page = (DOCS / "guides/assignment.md").read_text("utf-8")
    [code] = re.findall(r"```js\n(.*?)```", page, re.DOTALL)
    each = "p.vectors.map(v => ({...v, ...assign(p.allocation, v.unit, v.stratum)}))"
    script = f"{code}; const p = {json.dumps(PUBLISHED)}; console.log(JSON.stringify({each}))"
    printed = subprocess.run(["node", "-e", script], capture_output=True, check=True).stdout
    assert json.loads(printed) == PUBLISHED["vectors"]


def test_assigning_needs_only_the_standard_library():
    lib = Path(__file__).parents[2] / "lib"
    code = f"import sys; sys.path[:0] = [{str(lib)!r}]; import nirboard.gateways.litellm_routing"
    assert subprocess.run([sys.executable, "-I", "-S", "-c", code], check=False).returncode == 0


def test_models_get_their_shares_and_log_them():
    shares = {"a": 0.7, "b": 0.2, "c": 0.1}
    drawn = Counter(map(Experiment.begin(shares, salt="s").assign, UNITS))
    assert {found.model: found.probability for found in drawn} == shares
    for found, count in drawn.items():
        assert count / len(UNITS) == pytest.approx(found.probability, abs=0.025)


WEIGHTS = st.dictionaries(st.sampled_from("abcd"), st.integers(1, 100), min_size=1)


@settings(max_examples=25, deadline=None, database=None)
@given(st.lists(WEIGHTS, min_size=2, max_size=5))
def test_slots_pass_only_from_models_that_shrink_to_models_that_grow(plans):
    first, *rest = [{m: w / sum(plan.values()) for m, w in plan.items()} for plan in plans]
    before = Split.of(first)
    for shares in rest:
        after = before.with_shares(shares)
        assert after.shares == pytest.approx(shares, abs=1 / SLOTS)
        was, now = owners(before), owners(after)
        for giver, taker in {(was[n], now[n]) for n in was if was[n] != now[n]}:
            assert after.size(giver) < before.size(giver)
            assert after.size(taker) > before.size(taker)
        before = after


def test_a_ramp_keeps_its_users_and_leaves_a_third_model_alone():
    experiment = Experiment.begin({"a": 0.57, "b": 0.03, "c": 0.4}, salt="s")
    third, shares = holders(experiment, "c"), []
    for _ in range(3):
        had = holders(experiment, "b")
        experiment = experiment.with_every_split(lambda s: B_FOR_A.step_up(s, [0.05, 0.25, 0.5, 1]))
        assert had < holders(experiment, "b")
        assert holders(experiment, "c") == third
        shares.append(experiment.current.default.share("b"))
    assert shares == [0.15, 0.3, 0.6]


def test_those_who_were_rolled_back_are_not_the_first_to_go_again():
    shares = {"a": 0.5, "b": 0.1, "c": 0.4}
    first = Experiment.begin(shares, salt="s")
    second = first.with_every_split(B_FOR_A.roll_back).with_shares(shares)
    assert not holders(first, "b") & holders(second, "b")
    assert holders(first, "c") == holders(second, "c")


def test_a_trial_after_one_model_had_everything_is_a_fresh_draw():
    first = Experiment.begin({"a": 0.5, "b": 0.5}, salt="s")
    second = first.with_shares({"a": 1}).with_shares({"a": 0.5, "b": 0.5})
    both = holders(first, "b") & holders(second, "b")
    assert len(both) / len(UNITS) == pytest.approx(0.25, abs=0.03)


def test_a_stratum_starts_from_the_common_split_and_then_keeps_its_own():
    common = Experiment.begin({"a": 0.9, "b": 0.1}, stratum="scenario", salt="s")
    apart = common.with_shares({"a": 0.5, "b": 0.5}, "coding").with_shares({"a": 1}, "work")
    assert holders(common, "b") == holders(apart, "b", "chat") < holders(apart, "b", "coding")
    ramped = apart.with_every_split(lambda split: B_FOR_A.step_up(split, [0.25, 0.5])).current
    assert [split.share("b") for split in ramped.splits] == [0.25, 0.5, 0]
    assert loads(dumps(apart).encode()) == apart


def test_unchanged_shares_add_no_version():
    experiment = Experiment.begin({"a": 0.33, "b": 0.33, "c": 0.33})
    assert experiment.with_shares({"c": 0.3333, "b": 0.3333, "a": 0.3334}) is experiment


@pytest.mark.parametrize(
    "shares",
    [
        {},
        {"a": 95, "b": 5},
        {"a": 1.5, "b": -0.5},
        {"a": float("nan")},
        {"a": 1, "b": 1e-6},
        {"": 1},
    ],
)
def test_impossible_shares_are_refused(shares):
    with pytest.raises(ConfigError):
        Experiment.begin(shares)
