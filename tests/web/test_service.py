import base64
import json
import random

import pytest

from symreg.api import COMMANDS
from symreg.web.service import respond

CATALOGUE = respond({"action": "catalogue"})["commands"]
EXAMPLES = [
    pytest.param(command, options, id=name)
    for command, form in CATALOGUE.items()
    for name, options in form["examples"].items()
]
LINE = {"command": "regress", "options": {"data": "x\ty\n1\t3\n2\t7\n3\t5\n4\t11\n5\t14"}}


def test_every_command_has_a_form_in_plain_words():
    assert CATALOGUE.keys() == COMMANDS.keys()
    fields = [field for form in CATALOGUE.values() for field in form["fields"]]
    assert [field["help"] for field in fields if "--" in field["help"] + field["label"]] == []


@pytest.mark.parametrize(("command", "options"), EXAMPLES)
def test_each_example_is_solved_and_can_be_marked(command, options):
    reply = json.loads(json.dumps(respond({"action": "solve", "command": command, "options": options})))
    assert "<math" in reply["html"]
    key = reply["groups"][-1]["steps"][-1]["key"]
    claims = {key: "no" if key == "reject" else "123.456"}
    marked = respond({"action": "check", "command": command, "options": options, "claims": claims})
    assert list(marked["marks"]) == [key]


def test_marks_follow_through():
    # By hand: Sxx = 10 and Sxy = 26.
    marks = respond({"action": "check", **LINE, "claims": {"Sxx": "10", "Sxy": "37", "b1": "3.7"}})["marks"]
    assert [(mark["verdict"], mark["first"]) for mark in marks.values()] == [
        ("correct", False),
        ("wrong", True),
        ("follow_through", False),
    ]


def test_a_hint_holds_back_the_answer():
    assert ">26<" in str(respond({"action": "check", **LINE, "claims": {"Sxy": "37"}}))
    assert ">26<" not in str(respond({"action": "check", **LINE, "claims": {"Sxy": "37"}, "hint": True}))
    assert "Hint: use" in str(respond({"action": "check", **LINE, "claims": {"Sxy": "37.19"}, "hint": True}))


def test_errors_name_their_field():
    error = respond({"action": "solve", "command": "gof", "options": {"observed": "1 2 x"}})["error"]
    assert error["field"] == "observed"
    assert "--" not in error["message"]
    assert (
        respond({"action": "check", **LINE, "claims": {"Sxx": "10", "b1": "two"}})["error"]["claim"] == "b1"
    )


@pytest.mark.parametrize(
    ("command", "options", "field"),
    [
        ("regress", {"data": "x\ty\n1\t3\n2\tl0\n3\t5", "at": "2"}, "data"),
        ("regress", {**LINE["options"], "model": "y ~ z"}, "model"),
        ("regress", {**LINE["options"], "at": "2", "alpha": "lots"}, "alpha"),
        ("gof", {"observed": "5 6 7", "expected": "1:2"}, "observed expected"),
        ("variance", {"n": "20", "sd": "3", "sigma2": "big"}, "sigma2"),
    ],
)
def test_an_error_is_placed_at_its_cause(command, options, field):
    error = respond({"action": "solve", "command": command, "options": options})["error"]
    assert error["field"] in field.split()
    assert "”2" not in error["message"]


@pytest.mark.parametrize(("command", "options"), EXAMPLES)
def test_boxes_can_be_told_apart(command, options):
    for group in respond({"action": "solve", "command": command, "options": options})["groups"]:
        names = [(step["symbol"], step.get("meaning")) for step in group["steps"]]
        assert len(set(names)) == len(names)


def test_each_practice_question_can_be_asked_again_as_it_is():
    for question in respond({"action": "practice", "command": "practice", "options": {"seed": "5"}})[
        "problems"
    ]:
        key = question["parts"][0]["steps"][0]["key"]
        assert "html" in respond({"action": "solve", **question["problem"]})
        reply = respond({"action": "check", **question["problem"], "claims": {key: "987.6"}})
        assert reply["marks"][key]["verdict"] == "wrong" if "marks" in reply else key == "expected"


def test_a_download_is_the_saved_file():
    reply = respond({"action": "download", **LINE, "format": "json"})
    assert reply["name"] == "regress.json"
    assert json.loads(base64.b64decode(reply["base64"]))["values"]["b1"]["exact"] == "13/5"


def test_no_option_opens_a_path(tmp_path):
    secret = tmp_path / "marks.csv"
    secret.write_text("hiddenname,y\n1,2\n2,5\n3,7\n")
    for command, form in CATALOGUE.items():
        usual = next(iter(form["examples"].values()), {})
        for name in [*(field["name"] for field in form["fields"]), "check"]:
            for value in (str(secret), f"@{secret}"):
                reply = respond({"action": "solve", "command": command, "options": {**usual, name: value}})
                assert "hiddenname" not in str(reply)
    assert "error" in respond({"action": "check", **LINE, "claims": {"b1": f"@{secret}"}})


def test_labels_stay_text():
    table = "\t<img src=x onerror=alert(1)>\tB\n<script>\t20\t30\nD\t25\t15"
    html = respond({"action": "solve", "command": "independence", "options": {"data": table}})["html"]
    assert "<script>" not in html
    assert "<img src=x" not in html
    assert "&lt;script&gt;" in html


def test_any_json_gets_a_reply():
    chance = random.Random(1)
    odd = [None, True, 3, -1.5, "", "x", "1 2 3", [], ["a"], {}, {"base64": "@"}, {"base64": 1}, "\ud800"]
    for _ in range(600):
        command = chance.choice(list(CATALOGUE))
        names = [field["name"] for field in CATALOGUE[command]["fields"]]
        options = {
            **next(iter(CATALOGUE[command]["examples"].values()), {}),
            chance.choice(names): chance.choice(odd),
        }
        action = chance.choice(["solve", "check", "practice", "download", "cells", "paste"])
        request = {
            "action": action,
            "command": command,
            "options": options,
            "claims": {"n": "3"},
            "format": "text",
        }
        request[chance.choice(["claims", "format", "data", "options", "command", "text", "grid", "top"])] = (
            chance.choice(odd)
        )
        assert isinstance(json.loads(json.dumps(respond(request))), dict)
