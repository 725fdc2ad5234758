import json
from collections import defaultdict
from math import sqrt
from statistics import fmean

import numpy as np
import pytest
from pydantic import ValidationError

from nirboard.layering import overlay
from nirboard.simulate import Simulation
from nirboard.simulate.people import SimulatedUsers
from nirboard.simulate.world import World, default_world

OBJECTIONS = {"complaint", "correction"}


def verdict(session):
    """(success, its source) by the definition of success, read from the true meanings."""
    for kind in ("outcome", "feedback"):
        if values := [record["value"] for record, _ in session if record["kind"] == kind]:
            return values[-1], kind
    judgements = ("confirmation", "adoption", "complaint", "correction")
    said = [meaning for _, meanings in session for meaning in meanings if meaning in judgements]
    return (1, said[-1]) if said and said[-1] in judgements[:2] else (0, None)


def changed_world(changes):
    return World.model_validate(overlay(default_world().model_dump(), changes))


def assert_near(observed, expected):
    assert observed.keys() == expected.keys()
    for model, values in observed.items():
        error = sqrt(expected[model] * (1 - expected[model]) / len(values))
        assert fmean(values) == pytest.approx(expected[model], abs=3.5 * error), model


def counts(session):
    """Each metric's numerator and denominator in one session, read from the true meanings."""
    value, source = verdict(session)
    is_logged = source in ("outcome", "feedback")
    turns = [set(meanings) for record, meanings in session if record["kind"] == "user"]
    tasks = []
    for turn in turns:
        tasks += [[]] * ("request" in turn)
        tasks[-1] += sorted(turn & {"confirmation", "adoption", "complaint", "correction"})
    delivered = sum(not task or task[-1] == "adoption" for task in tasks[:-1])
    delivered += value if is_logged else tasks[-1][-1:] in (["confirmation"], ["adoption"])
    reactions = sum(turn != {"adoption"} for turn in turns[1:])
    return {
        "success": (value * is_logged, is_logged),
        "confirmed_rate": (value, 1),
        "no_rework": (sum(not OBJECTIONS & set(task) for task in tasks), len(tasks)),
        "delivered_rate": (delivered, len(tasks)),
        "correction_rate": (sum("correction" in turn for turn in turns), reactions),
        "objections_per_turn": (sum(bool(OBJECTIONS & turn) for turn in turns), reactions),
    }


def test_a_large_sample_agrees_with_the_truth(simulation, simulated_sessions):
    found, truth = defaultdict(list), simulation.truth().value
    for session in simulated_sessions:
        if "script" not in session[0].meanings:
            for metric, pair in counts(session).items():
                found[metric, session[0].record["assigned_model"]].append(pair)
    errors = defaultdict(list)
    for (metric, model), pairs in found.items():
        top, bottom = np.array(pairs, dtype=float).T
        misses = top - truth[metric][model] * bottom
        errors[metric].append(misses.sum() / np.linalg.norm(misses))
    assert set(errors) == set(truth) - {"shell_error_rate"}
    for metric, own in errors.items():
        assert max(*np.abs(own), abs(sum(own)) / sqrt(len(own))) < 3.5, metric


def test_shell_errors_in_a_large_sample_agree_with_the_truth(simulation, simulated_sessions):
    faults = defaultdict(list)
    for session in simulated_sessions:
        faults[session[0].record["assigned_model"]] += [
            "model_fault" in meanings for record, meanings in session if "exit_code" in record
        ]
    assert_near(faults, simulation.truth().value["shell_error_rate"])


@pytest.mark.parametrize("chance", [0, 1])
def test_every_ending_means_what_it_was_planted_as(chance):
    world = default_world()
    no_lift = {"lift": dict.fromkeys(world.scenarios, 0)}
    certain = changed_world(
        {
            "habits": {"ease": 0, "taste": 0, "scripts": 0},
            "models": dict.fromkeys(world.models, no_lift),
            "scenarios": {name: {"success": chance} for name in world.scenarios},
        }
    )
    simulation = Simulation(500, seed=1, world=certain, rated=1)
    assert {verdict(simulation.session(index))[0] for index in range(500)} == {chance}


def test_user_effects_are_large_and_cancel_exactly():
    population = SimulatedUsers(default_world(), sessions=100, seed=3)
    luck = [population.user(number).luck["rowan-2"] for number in range(200)]
    assert max(luck) > 0.1
    assert luck[0::2] == [-value for value in luck[1::2]]


def test_nir_sums_to_zero_and_is_positive_when_better(simulation):
    truth = simulation.truth()
    errors = truth.value["shell_error_rate"]
    assert [sum(nir.values()) for nir in truth.nir.values()] == pytest.approx([0] * 7)
    assert truth.nir["shell_error_rate"][min(errors, key=errors.get)] > 0
    assert truth.value["success"]["juniper-3"] == pytest.approx(0.598)
    assert truth.nir["success"]["juniper-3"] == pytest.approx(0.598 / 0.469 - 1)


def test_the_metrics_order_the_models_differently(simulation):
    nir = simulation.truth().nir
    success, errors = (sorted(nir[m], key=nir[m].get) for m in ("success", "shell_error_rate"))
    assert success != errors


def test_the_saved_truth_says_what_made_it():
    saved = json.loads(json.dumps(Simulation(50, seed=4).truth().to_dict()))
    assert (saved["simulated"], saved["seed"], saved["sessions"]) == (True, 4, 50)
    assert {"nir", "value", "secrets", "user_ids"} < set(saved)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"models": {"rowan-2": {"share": 0.5}}}, "must sum to 1"),
        ({"scenarios": {"chat": {"success": 0.9}}}, "outside 0 to 1"),
    ],
)
def test_a_world_whose_truth_would_be_inexact_is_refused(changes, message):
    with pytest.raises(ValidationError, match=message):
        changed_world(changes)
