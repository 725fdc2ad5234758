"""What a lake remembers, as properties in and properties out."""

from nirboard.configuration import Configuration, copy_defaults
from nirboard.lake.memory import news, recalled
from nirboard.privacy import DEMO_KEY
from tests import logs


def config_with(folder, **files):
    for name, line in files.items():
        logs.write(folder / f"{name}.yaml", [line])
    return Configuration.load(folder)


def test_a_silent_configuration_works_under_what_the_lake_was_told(tmp_path):
    told = config_with(
        tmp_path, nirboard="privacy: {keep: full, retention_days: 30}", redaction="terms: [Heron]"
    )
    properties = news(told, {}, DEMO_KEY)

    config, said = recalled(Configuration.load(), properties, DEMO_KEY)

    assert (config.settings.privacy, config.redaction) == (told.settings.privacy, told.redaction)
    assert len(said) == 3
    assert "Heron" not in str(properties)
    assert news(config, properties, DEMO_KEY) == news(told, properties, DEMO_KEY) == {}


def test_a_stated_setting_wins_even_if_it_is_the_default(tmp_path):
    before = "privacy: {keep: full, retention_days: 30}"
    told = config_with(tmp_path / "a", nirboard=before, redaction="terms: [Heron]")
    properties = news(told, {}, DEMO_KEY)
    ended = config_with(tmp_path / "b", nirboard="privacy: {retention_days: null}", redaction="")

    properties |= news(ended, properties, DEMO_KEY)

    for given in (ended, Configuration.load()):
        config, _ = recalled(given, properties, DEMO_KEY)
        assert dict(config.settings.privacy) == {"keep": "full", "retention_days": None}
        assert config.redaction == Configuration.load().redaction


def test_a_copy_of_the_shipped_rules_is_not_remembered(tmp_path):
    copy_defaults(tmp_path)
    properties = news(Configuration.load(tmp_path), {}, DEMO_KEY)
    assert recalled(Configuration.load(), properties, DEMO_KEY)[1] == []
    assert len(str(properties)) < 400
