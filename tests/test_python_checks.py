"""A study from Python is read and weighed as the command line would."""

import pytest

import rabbitstew


def test_kinds_and_choices_are_read_in_any_letter_case():
    def study(spell):
        sweep = {"world.combine": [spell("mean"), spell("worst")]}
        return rabbitstew.Study(spell("ball"), set={"world.kind": spell("walk"), "sweep": sweep})

    assert study(str.upper).conditions == ["world.combine=mean", "world.combine=worst"]
    assert study(str.upper).to_toml() == study(str.lower).to_toml()


def test_a_study_that_cannot_fit_in_memory_is_refused_before_its_folder_is_made(tmp_path):
    brain = {"kind": "dense", "hidden": [256] * 8}
    huge = {"size": 100_000, "body": {"kind": "ball"}, "brain": brain, "search": {"kind": "tournament"}}
    with pytest.raises(rabbitstew.InputError, match=r"needs about .* TB of memory"):
        rabbitstew.Study({"world": {"kind": "push"}, "populations": {"a": huge}}).run(tmp_path / "out")
    assert not (tmp_path / "out").exists()
