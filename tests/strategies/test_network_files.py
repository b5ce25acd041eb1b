import io
import json
from dataclasses import replace

import numpy as np
import pytest

from balance_sim.core.errors import InputError
from balance_sim.core.records import Small
from balance_strategies.dinosaur_island.roster import ROSTER as ISLAND
from balance_strategies.network.files import networks_file, read_network
from balance_strategies.network.layers import USUAL_EFFORT, valuing_layers
from balance_strategies.rhino_hero.learned import OBSERVER, Inputs
from balance_strategies.rhino_hero.roster import ROSTER

WEIGHTS = read_network(ROSTER.network, ROSTER.game, OBSERVER).weights


def edited(header=None, **arrays):
    with np.load(io.BytesIO(ROSTER.network)) as stored:
        parts = dict(stored)
    text = json.dumps(json.loads(parts["header"].tobytes()) | (header or {}))
    parts |= {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    file = io.BytesIO()
    np.savez(file, **{name: part for name, part in parts.items() if part is not None})
    return file.getvalue()


def with_effort(effort):
    network = read_network(ROSTER.network, ROSTER.game, OBSERVER)
    return networks_file(ROSTER.game, [network._replace(traits=effort)], "")


class Explodes:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded",)


@pytest.mark.parametrize("roster", [ISLAND, ROSTER], ids=lambda roster: roster.game)
def test_a_shipped_network_is_small_and_is_written_again_whole(roster):
    network = read_network(roster.network, roster.game, roster.observer)
    again = read_network(networks_file(roster.game, [network], ""), roster.game, roster.observer)
    np.testing.assert_equal(again, network)
    assert len(roster.network) < 2_000_000


SPOILT = {
    "empty": (b"", "is damaged, or is no network"),
    "cut short": (ROSTER.network[:-500], "is damaged, or is no network"),
    "a flipped bit": (ROSTER.network[:9000] + b"\xaa\x55" + ROSTER.network[9002:], "is damaged"),
    "a pickle": (edited(first=np.array([Explodes()])), "is damaged, or is no network"),
    "edited weights": (edited(first=WEIGHTS.first + np.int16(1)), "its weights have changed"),
    "real numbers": (edited(first=WEIGHTS.first.astype(float)), "its weights have changed"),
    "a lost layer": (edited(policy=None), "a layer is missing"),
    "a later format": (edited({"format": 3}), "is in network format 3; this version reads up to format 2"),
    "no game": (edited({"game": None}), "its header cannot be read"),
    "an unknown input": (edited({"inputs": ["new", *OBSERVER.input_names[1:]]}), "inputs that this version"),
    "an unknown effort": (with_effort({"zeal": 1}), "its header cannot be read"),
    "an absurd effort": (with_effort({"reach": 1e9}), r"its reach cannot be 1e\+09"),
    "an unknown question": (with_effort({"bid.reach": 1}), "inputs that this version"),
    "another game": (ISLAND.network, "is a network for dinosaur-island, not rhino-hero"),
}


@pytest.mark.parametrize("name", SPOILT)
def test_a_bad_file_is_refused_by_name(name, tmp_path):
    content, said = SPOILT[name]
    (tmp_path / "mine.npz").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.npz .*{said}"):
        ROSTER.strategy(str(tmp_path / "mine.npz"))


def test_the_effort_for_one_question_comes_before_the_general_one_and_the_usual_one():
    network = read_network(with_effort({"reach": 2, "any.reach": 3}), ROSTER.game, OBSERVER)
    efforts = valuing_layers(network, ("other", "any"))["efforts"][:2]
    assert efforts["reach"].tolist() == [2, 3]
    assert efforts["margin"].tolist() == [USUAL_EFFORT["margin"]] * 2


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone.npz: No such file"):
        ROSTER.strategy(str(tmp_path / "gone.npz"))


def test_a_file_from_before_an_input_was_added_ignores_that_input():
    class Added:
        added: Small

    class Later(Inputs, Added):
        pass

    first = read_network(ROSTER.network, ROSTER.game, replace(OBSERVER, inputs=Later)).weights.first
    assert not first[0].any()
    assert np.array_equal(first[1:], WEIGHTS.first)


def test_a_network_has_no_weights_to_change(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "expert"\nslip = 1')
    with pytest.raises(InputError, match="expert has no weights to change"):
        ROSTER.strategy(str(tmp_path / "mine.toml"))
