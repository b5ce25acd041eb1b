"""Network files of format 2, which hold the networks of a user's game."""

import io
import json

import numpy as np
import pytest

from balance_sim.core.errors import InputError
from balance_strategies.network.files import networks_file, read_networks
from balance_strategies.rhino_hero.roster import ROSTER as RHINO
from tests.kit.games import PIG, table
from tests.kit.training import untrained


@pytest.fixture(scope="module")
def pig():
    scenario = table(PIG)
    network = untrained(scenario)
    return scenario, network, networks_file(scenario.game.name, [network, network], "Random weights")


def edited(content, header=None, member=None, traits=None, **arrays):
    """Changes the header, its last network, that one's traits or the arrays. None takes one away."""

    def changed(entries, changes):
        return {name: value for name, value in (entries | (changes or {})).items() if value is not None}

    with np.load(io.BytesIO(content)) as stored:
        parts = dict(stored)
    stated = json.loads(parts["header"].tobytes())
    last = stated["networks"][-1]
    stated["networks"][-1] = changed(last | {"traits": changed(last["traits"], traits)}, member)
    parts["header"] = np.frombuffer(json.dumps(changed(stated, header)).encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **changed(parts, arrays))
    return file.getvalue()


def test_a_file_is_read_and_written_again_byte_for_byte(pig):
    scenario, network, content = pig
    networks = read_networks(edited(content), scenario.game.name)
    assert (networks[1].inputs, networks[1].traits) == (network.inputs, network.traits)
    assert networks_file(scenario.game.name, networks, "Random weights") == content


UNREADABLE = "its header cannot be read"
SPOILT = {
    "a lost layer": ({"moves1": None}, "a layer is missing or extra"),
    "an extra layer": ({"moves2": np.zeros(1, np.int16)}, "a layer is missing or extra"),
    "another shape": ({"logit1": np.zeros(64, np.int16)}, "its weights have changed"),
    "real numbers": ({"logit1": np.zeros((64, 1))}, "its weights have changed"),
    "edited weights": ({"logit1": np.ones((64, 1), np.int16)}, "its weights have changed"),
    "too few names": ({"member": {"inputs": ["one"]}}, "its weights have changed"),
    "no networks": ({"header": {"networks": []}}, UNREADABLE),
    "the earlier format": ({"header": {"format": 1}}, UNREADABLE),
    "a list for a format": ({"header": {"format": [2]}}, UNREADABLE),
    "a later format": ({"header": {"format": 3}}, "is in network format 3"),
    "another game": ({"header": {"game": "chess"}}, "is a network for chess, not pig"),
    "a lost trait": ({"traits": {"spread": None}}, UNREADABLE),
    "an unknown trait": ({"traits": {"mood": 1}}, UNREADABLE),
    "a trait in words": ({"traits": {"spread": "wide"}}, UNREADABLE),
    "no number": ({"traits": {"spread": float("nan")}}, UNREADABLE),
    "no unit": ({"traits": {"lead_unit": 0}}, "its lead_unit cannot be 0"),
    "the worst moves": ({"traits": {"sharpness": -1}}, "its sharpness cannot be -1"),
    "a huge trait": ({"traits": {"sharpness": 1e308}}, r"its sharpness cannot be 1e\+308"),
    "no decisions": ({"traits": {"decisions_per_game": 0}}, "its decisions_per_game cannot be 0"),
}


@pytest.mark.parametrize("name", SPOILT)
def test_a_bad_file_is_refused_by_name(pig, name, tmp_path):
    (scenario, _, content), (changes, said) = pig, SPOILT[name]
    (tmp_path / "mine.npz").write_bytes(edited(content, **changes))
    with pytest.raises(InputError, match=f"mine.npz .*{said}"):
        scenario.strategy(str(tmp_path / "mine.npz"))


def test_a_built_in_game_refuses_the_format(pig, tmp_path):
    (tmp_path / "mine.npz").write_bytes(edited(pig[2], header={"game": RHINO.game}))
    with pytest.raises(
        InputError, match=r"mine.npz is a network for a user's game, which rhino-hero cannot play by"
    ):
        RHINO.strategy(str(tmp_path / "mine.npz"))
