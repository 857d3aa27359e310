import pytest

from bot.library.scripts import MAX_SCRIPTS, Script, count_scripts, is_scripts, read_scripts


def test_a_script_is_read_alone_or_in_a_list():
    written = {
        "scriptName": "Status\nbar",
        "findRegex": "/a/g",
        "replaceString": "b",
        "trimStrings": ["*", ""],
        "placement": [1, 2, 3],
        "markdownOnly": True,
        "promptOnly": True,
        "substituteRegex": 2,
        "minDepth": None,
        "maxDepth": 3,
    }
    read = Script(
        "Status bar",
        "/a/g",
        "b",
        ("*",),
        ("player", "reply"),
        ("display", "prompt"),
        substitution="escaped",
        max_depth=3,
    )
    assert read_scripts(written) == read_scripts([7, written, {}]) == (read,)


def test_fields_of_the_wrong_type_are_read_as_they_were_meant():
    loose = {"findRegex": "a", "placement": "2", "disabled": "false", "minDepth": "2"}
    (script,) = read_scripts(loose | {"maxDepth": -1, "replaceString": None, "trimStrings": "*"})
    assert script == Script("1", "a", trim=("*",), min_depth=2)


@pytest.mark.parametrize("data", [None, "findRegex", [], {"name": "Mira"}, [[{"findRegex": "a"}]]])
def test_other_json_holds_no_scripts(data):
    assert not is_scripts(data) and read_scripts(data) == ()


def test_scripts_past_the_limit_are_counted_and_not_read():
    many = [{"findRegex": "a"}] * (MAX_SCRIPTS + 1)
    assert (len(read_scripts(many)), count_scripts(many)) == (MAX_SCRIPTS, MAX_SCRIPTS + 1)
