import pytest

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from nirboard.layering import read_shipped, read_yaml


@pytest.mark.parametrize(
    "name",
    ["redaction.yml", "redaction.yaml.txt", "Redaction.YAML", "redactions.yaml", "redaction"],
)
def test_a_misnamed_file_is_an_error(tmp_path, name):
    (tmp_path / "nirboard.yaml").touch()
    (tmp_path / name).touch()
    for path in (tmp_path, tmp_path / "nirboard.yaml"):
        with pytest.raises(ConfigError, match=f"{name} would not be read.*redaction.yaml"):
            ConfigFiles.at(path)


def test_other_files_may_stand_beside_the_configuration(tmp_path):
    for name in (
        "redaction.yaml",
        "redaction.yaml.bak",
        "redaction-old.yaml",
        "models.py",
        "a.yml",
    ):
        (tmp_path / name).touch()
    assert ConfigFiles.at(tmp_path).folder == tmp_path


@pytest.mark.parametrize("text", ["a: 1\na: 2", "b:\n  - {a: 1, 'a': 2}"])
def test_a_key_given_twice_is_an_error(tmp_path, text):
    (tmp_path / "x.yaml").write_text(text)
    with pytest.raises(ConfigError, match="line 2: a is given twice"):
        read_yaml(tmp_path / "x.yaml")


def test_a_key_may_override_a_merged_one(tmp_path):
    (tmp_path / "x.yaml").write_text("a: &a {x: 1}\nb: {<<: *a, x: 2}")
    assert read_yaml(tmp_path / "x.yaml")["b"] == {"x": 2}


def test_changing_the_shipped_values_does_not_reach_the_next_reader():
    read_shipped("nirboard.yaml")["privacy"]["keep"] = "full"
    assert ConfigFiles().settings().privacy.keep == "essentials"
