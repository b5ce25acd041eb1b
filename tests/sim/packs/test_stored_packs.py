"""The pack that a run keeps, and its fingerprint."""

import json
from copy import deepcopy

import pytest

from balance_sim.core.errors import InputError
from balance_sim.packs.loading import pack_from_json


def test_a_stored_pack_comes_back_with_its_values_and_grades(toy_schema, load):
    pack = load("money=20", "cards.stall.copies=1", "cards.coaster.name=롤러")
    assert pack_from_json(toy_schema, json.loads(json.dumps(pack.to_json()))) == pack


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored.update(format=3), "is in pack format 3"),
        (lambda stored: stored.update(settings=[]), "is damaged"),
        (lambda stored: stored["tables"].pop("cards"), "is damaged"),
        (lambda stored: stored["settings"]["money"].pop("value"), "is damaged"),
        (lambda stored: stored["settings"].pop("money"), "money: a value is needed"),
        (lambda stored: stored["settings"]["money"].update(value=1), "Nobody can afford"),
        (lambda stored: stored["tables"]["cards"][0].update(cost=99), "column cost: 99 is too high"),
    ],
)
def test_a_stored_pack_is_checked_like_any_other(toy_schema, load, damage, message):
    stored = deepcopy(load().to_json())
    damage(stored)
    with pytest.raises(InputError, match=message):
        pack_from_json(toy_schema, stored)


def test_the_fingerprint_changes_with_every_value_that_is_played(load):
    changes = ["money=16", "chaos=yes", "collapse.level=-3.1", "cards.stall.cost=4", "cards.stall.copies=0"]
    assert len({load().fingerprint(), *(load(change).fingerprint() for change in changes)}) == 6


def test_the_fingerprint_ignores_grades(load):
    assert load("cards.stall.source=user", "money=16", "money=15").fingerprint() == load().fingerprint()
