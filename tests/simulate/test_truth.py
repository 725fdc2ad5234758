import json
from collections import Counter, defaultdict
from math import sqrt
from statistics import fmean

import pytest
from pydantic import ValidationError

from nirboard.layering import overlay
from nirboard.simulate import Simulation
from nirboard.simulate.people import SimulatedUsers
from nirboard.simulate.world import World, default_world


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


def test_success_in_a_large_sample_agrees_with_the_truth(simulation, simulated_sessions):
    successes, confirmed = defaultdict(list), defaultdict(list)
    for session in simulated_sessions:
        model, (value, source) = session[0].record["assigned_model"], verdict(session)
        confirmed[model].append(value)
        successes[model] += [value] * (source in ("outcome", "feedback"))
    assert_near(confirmed, simulation.truth().value["confirmed_rate"])
    assert_near(successes, simulation.truth().value["success"])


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
            "habits": {"ease": 0, "taste": 0},
            "models": dict.fromkeys(world.models, no_lift),
            "scenarios": {name: {"success": chance} for name in world.scenarios},
        }
    )
    simulation = Simulation(2000, seed=1, world=certain)
    assert {verdict(simulation.session(index))[0] for index in range(2000)} == {chance}


def test_most_successes_are_logged_and_a_real_share_is_only_said(simulated_sessions):
    sources = Counter(source for success, source in map(verdict, simulated_sessions) if success)
    assert set(sources) == {"outcome", "feedback", "confirmation", "adoption"}
    assert 0.15 < (sources["confirmation"] + sources["adoption"]) / sources.total() < 0.35


def test_user_effects_are_large_and_cancel_exactly():
    population = SimulatedUsers(default_world(), sessions=100, seed=3)
    luck = [population.user(number).luck["rowan-2"] for number in range(200)]
    assert max(luck) > 0.1
    assert luck[0::2] == [-value for value in luck[1::2]]


def test_nir_sums_to_zero_and_is_positive_when_better(simulation):
    truth = simulation.truth()
    errors = truth.value["shell_error_rate"]
    assert [sum(nir.values()) for nir in truth.nir.values()] == pytest.approx([0, 0, 0])
    assert truth.nir["shell_error_rate"][min(errors, key=errors.get)] > 0
    assert truth.value["confirmed_rate"]["juniper-3"] == pytest.approx(0.6285)
    assert truth.nir["confirmed_rate"]["juniper-3"] == pytest.approx(0.6285 / 0.5175 - 1)


def test_the_metrics_order_the_models_differently(simulation):
    success, _, errors = (sorted(nir, key=nir.get) for nir in simulation.truth().nir.values())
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
