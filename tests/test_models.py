import pytest

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from nirboard.events import Event
from nirboard.formats.times import parse_time
from nirboard.models import Models
from nirboard.prices import Prices

SHIPPED = Models.load()


def own(tmp_path, text):
    (tmp_path / "models.yaml").write_text(text)
    return Models.load(ConfigFiles.at(tmp_path))


@pytest.mark.parametrize(
    "logged",
    [
        "claude-sonnet-4-5",
        "claude-sonnet-4-5-20250929",
        "claude-sonnet-4-5[1m]",
        "litellm_proxy/bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "vertex_ai/claude-sonnet-4-5@20250929",
        "OpenRouter/anthropic/Claude-Sonnet-4.5",
        "claude-sonnet-4-5@default",
        "bedrock/us-gov-east-1/anthropic.claude-sonnet-4-5-20250929-v1:0",
        "bedrock/arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-sonnet-4-5-v1:0",
        "projects/77/locations/global/publishers/anthropic/models/claude-sonnet-4-5",
    ],
)
def test_a_model_has_one_name_behind_any_gateway(logged):
    assert SHIPPED.canonical(logged) == "claude-sonnet-4-5"


def test_dated_versions_stay_apart():
    names = ["gpt-4o", "gpt-4o-2024-05-13", "gpt-4o-2024-08-06", "claude-sonnet-4-5-20270101"]
    assert [SHIPPED.canonical(name) for name in names] == names


@pytest.mark.parametrize(
    ("logged", "name"),
    [
        ("azure/us/gpt-5.4-nano-2026-03-17", "gpt-5.4-nano"),
        ("openai/gpt-5.2-20251211", "gpt-5.2"),
        ("us.openai.gpt-5.5", "gpt-5.5"),
        ("o3-2025-04-16", "o3"),
        ("gpt-5-codex", "gpt-5-codex"),  # the table prices it as gpt-5, which it is not
    ],
)
def test_a_model_with_one_dated_version_is_one_model(logged, name):
    assert SHIPPED.canonical(logged) == name


def cost(name, models=SHIPPED, day="2026-11-02", **usage):
    return models.cost(name, Event(kind="usage", time=parse_time(day), **usage))


@pytest.mark.parametrize(
    ("name", "usage", "dollars"),
    [
        ("claude-opus-4-8", {"cache_write_tokens": 3000, "cache_write_1h_tokens": 1000}, 0.0225),
        ("claude-opus-4-8", {"output_tokens": 1000, "service_tier": "fast"}, 0.05),
        ("claude-opus-4-6", {"output_tokens": 1000, "service_tier": "fast"}, 0.15),
        ("claude-opus-4-8", {"output_tokens": 1000, "service_tier": "batch"}, 0.0125),
        ("gpt-5.5", {"output_tokens": 1000, "service_tier": "flex"}, 0.015),
        (
            "gpt-5.5",
            {"output_tokens": 1000, "service_tier": "priority", "day": "2026-06-01"},
            0.075,
        ),
        ("gpt-5.5", {"output_tokens": 1000, "service_tier": "scale"}, None),
        ("gpt-5.4", {"input_tokens": 272_000}, 0.68),
        ("gpt-5.4", {"input_tokens": 300_000, "output_tokens": 1000}, 1.5225),
        ("claude-opus-4-6", {"input_tokens": 300_000, "day": "2026-03-01"}, 3.0),
        ("claude-opus-4-6", {"input_tokens": 300_000, "day": "2026-04-01"}, 1.5),
        ("claude-sonnet-5-9", {"input_tokens": 1000}, None),
        ("gpt-oss-120b", {"input_tokens": 1000}, None),
    ],
)
def test_a_call_costs_what_its_day_tier_and_length_cost(name, usage, dollars):
    assert cost(name, **usage) == pytest.approx(dollars)


def test_a_negotiated_rate_scales_with_the_tier_and_leaves_the_other_prices(tmp_path):
    models = own(tmp_path, "models: {gpt-5.5: {prices: {input: 4}}}")
    tokens = {"input_tokens": 1000, "output_tokens": 1000}
    assert cost("gpt-5.5", models, **tokens) == pytest.approx(0.034)
    assert cost("gpt-5.5", models, **tokens, service_tier="flex") == pytest.approx(0.017)


def test_a_team_names_the_host_of_its_open_weights(tmp_path):
    models = own(tmp_path, "providers: {glm-: zai}")
    assert cost("glm-4.7", models, input_tokens=10**6) == 0.6


def test_an_unknown_model_loses_only_known_prefixes_and_has_no_price():
    assert SHIPPED.canonical("azure/acme/Heron-v1:0") == "acme/Heron-v1:0"
    assert cost(SHIPPED.canonical("claude-opus-4-99"), input_tokens=1) is None


@pytest.mark.parametrize("logged", ["<synthetic>", "", " ", "openai/unknown", None])
def test_a_placeholder_is_no_model(logged):
    assert SHIPPED.canonical(logged) is None


def test_a_team_adds_aliases_and_changes_one_price(tmp_path):
    models = own(
        tmp_path,
        "aliases: {fast: vendor/model-a, azure/fast: openai/gpt-5-2025-08-07}\n"
        "models: {gpt-5: {prices: {input: 1}}}",
    )
    assert models.canonical("litellm_proxy/fast") == models.canonical("vendor/model-a")
    assert models.canonical("azure/fast") == "gpt-5"
    assert models.describe("gpt-5").prices == Prices(input=1)
    assert models.digest() != SHIPPED.digest()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("models: {mine: {aliases: [GPT-5]}}", "names both"),
        ("aliases: {a: b, b: c}", "leads to the alias b"),
        ("models: {mine: {prices: {input: -1}}}", "mine.prices.input"),
        ("prefixes: ['']", "prefixes"),
    ],
)
def test_a_wrong_catalogue_is_refused(tmp_path, text, says):
    with pytest.raises(ConfigError, match=says):
        own(tmp_path, text)


def test_a_call_has_a_cost_only_if_each_of_its_tokens_has_a_price():
    prices = Prices(input=2, cache_read=0.5, output=10, up_to=2_000_000)
    call = {"kind": "assistant", "input_tokens": 10**6, "output_tokens": 10**5}
    assert prices.cost(Event(**call, cache_read_tokens=10**6, cache_write_tokens=0)) == 3.5
    assert prices.cost(Event(**call, cache_write_tokens=1)) is None
    assert prices.cost(Event(**call, cache_read_tokens=10**6 + 1)) is None


def test_what_ships_is_consistent():
    for name, model in SHIPPED.models.items():
        assert {SHIPPED.canonical(spelling) for spelling in (name, *model.aliases)} == {name}
        assert model.predecessor in {None, *SHIPPED.models} - {name}
        assert model.vendor
        assert model.open_weights or cost(name, input_tokens=9) < cost(name, output_tokens=9)
