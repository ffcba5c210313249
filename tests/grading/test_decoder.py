"""Whatever the guest sends is of the shape that was asked for, or it is a trap."""

import json

import pytest

from grader.judge.decoder import decode
from grader.judge.responses import Crash, Measures, RunReport
from grader.judge.runner import Trap


def test_a_report_keeps_its_values_and_gets_its_types():
    sent = {
        "values": [{"tuple": [1]}, None],
        "crashes": {"1": {"kind": "KeyError", "lines": [3], "unknown": 0}},
        "measures": [9, 1, 0],
    }
    assert decode(json.dumps(sent), RunReport) == RunReport(
        [{"tuple": [1]}, None],
        crashes={1: Crash("KeyError", lines=(3,))},
        measures=Measures(9, 1, 0),
    )


@pytest.mark.parametrize(
    "body",
    [
        "",
        "{}",
        '{"values": 1}',
        '{"values": [NaN]}',
        '{"values": [], "outputs": {"first": ""}}',
        '{"values": [], "outputs": {"0": "\\ud800"}}',
        '{"values": [], "is_argument": true}',
        '{"values": [], "measures": [1, 2]}',
        '{"values": [], "measures": [-1, 0, 0]}',
        '{"values": [], "crashes": {"0": {"kind": "' + "x" * 2001 + '"}}}',
        '{"values": ' + "[" * 100_000 + "]" * 100_000 + "}",
        '{"values": [' + "9" * 100_000 + "]}",
    ],
    ids=lambda body: body[:50],
)
def test_anything_else_is_a_trap(body):
    assert decode(body, RunReport) is Trap.OTHER
