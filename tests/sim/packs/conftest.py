"""A toy game's pack, so that these tests hold whatever the real games ship."""

from typing import Annotated, ClassVar

import pytest
from pydantic import Field

from balance_sim.core.errors import InputError
from balance_sim.packs.loading import load_pack
from balance_sim.packs.model import Flag, Model, Number, PackSchema, Piece, Whole

SHIPPED = {
    "settings.toml": """format = 1
money = { value = 15, source = "rulebook", about = "Dollars" }
chaos = { value = false, source = "published" }
[collapse]
level = { value = -3.0, source = "estimated", low = -4, high = -2 }
""",
    "cards.csv": """id,name,cost,min_players,source,estimated_columns
coaster,Coaster,7,1,published,cost
stall,Stall,3,1,published,
stall,Stall,3,4,estimated,
""",
    "goal_cards.csv": "id,points,source\nrich,6,published\n",
}


class Card(Piece):
    cost: Annotated[Whole, Field(ge=0, le=20)]
    min_players: Whole = 1


class Goal(Piece):
    unique: ClassVar[bool] = True

    points: Whole


class Collapse(Model):
    level: Annotated[Number, Field(le=0)]


class Settings(Model):
    money: Annotated[Whole, Field(ge=0, le=100)]
    chaos: Flag
    collapse: Collapse


def _check(pack):
    if any(card.cost > pack.settings.money for card in pack.deck("cards")):
        yield "Nobody can afford a card."


def _write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def toy_schema(tmp_path_factory):
    shipped = _write(tmp_path_factory.mktemp("shipped"), SHIPPED)
    return PackSchema(shipped, Settings, {"cards": Card, "goal_cards": Goal}, _check)


@pytest.fixture
def load(toy_schema, tmp_path):
    """The toy pack, with `files` laid over it and then the changes made."""

    def loaded(*changes, files=None):
        return load_pack(toy_schema, None if files is None else _write(tmp_path, files), changes)

    return loaded


@pytest.fixture
def refusal(load):
    """The message with which `load` refuses."""

    def message(*changes, files=None):
        with pytest.raises(InputError) as caught:
            load(*changes, files=files)
        assert len(str(caught.value).splitlines()) <= 2
        return str(caught.value)

    return message
