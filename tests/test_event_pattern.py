import pytest

import engine.rules.society.ledger  # noqa: F401 (it defines "paid")
from engine.director.threads import ThreadKind
from engine.lab.patterns import PatternMeasure
from engine.state.events import Logged

SHARED = {"id": 1, "tick": 1, "place": None, "causes": []}
PAID = Logged(
    **SHARED, type="paid", actor="asha", witnesses=["asha", "bela"], text="Rent is due.", payer="asha", coins=5
)


@pytest.mark.parametrize(
    ("fields", "bindings"),
    [
        ({"coins": {"at_least": 5, "at_most": 5}}, {}),
        ({"coins": {"below": 5}}, None),
        ({"coins": [1, {"below": 6}], "witnesses": "bela", "containing": "RENT"}, {}),
        ({"containing": "wages"}, None),
        ({"actor": "$one", "payer": "$one"}, {"one": "asha"}),
        ({"actor": "$one", "coins": "$one"}, None),
    ],
)
def test_a_pattern_means_the_same_in_a_thread_and_in_an_experiment(fields, bindings):
    written = {"type": ["said", "paid"], **fields}
    thread = ThreadKind(title="Rent", question="Paid?", cast=[], opens=written, ends=[])
    assert thread.opens.match(PAID) == PatternMeasure(**written).match(PAID) == bindings
