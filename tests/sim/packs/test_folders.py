"""A user's tables laid over the shipped ones with --pack."""

import pytest

from balance_sim.core.errors import InputError
from balance_sim.packs.loading import load_pack

GOALS = "id,points\nfamous,8\n"


def graded(load, text):
    return [(row.id, row.source) for row in load(files={"cards.csv": text}).tables["cards"]]


def test_a_copy_of_the_shipped_folder_changes_nothing(toy_schema, load):
    assert load_pack(toy_schema, toy_schema.shipped) == load()


def test_a_table_replaces_the_shipped_one_and_no_other(load):
    pack = load(files={"goal_cards.csv": GOALS})
    assert [(row.id, row.points, row.source) for row in pack.deck("goal_cards")] == [("famous", 8, "user")]
    assert pack.tables["cards"] == load().tables["cards"]


def test_a_table_as_a_spreadsheet_saves_it_is_the_shipped_one(load):
    text = (
        "\ufeffMy cards;;;;\r\n\r\nID;Cost ($);MinPlayers;Notes\r\n"
        "Coaster ;$7;-;fun\r\n;;;ask Kim\r\nSTALL;3,0;;\r\nstall;3.0;4\r\nTotal;13;;\r\n"
    )
    assert load(files={"cards.csv": text}) == load()


def test_an_edited_row_cannot_stay_published(load):
    text = "id,cost,source\ncoaster,8,published\nstall,3,Published\nnew,1,rulebook\n"
    assert graded(load, text) == [("coaster", "user"), ("stall", "published"), ("new", "user")]


def test_a_stand_in_cannot_be_promoted_but_can_be_checked(load):
    header = "id,cost,min_players,source\n"
    assert graded(load, header + "stall,3,4,published\n") == [("stall", "user")]
    assert graded(load, header + "stall,3,4,user\n") == [("stall", "user")]
    assert graded(load, header + "stall,3,4,\n") == [("stall", "estimated")]


def test_an_added_copy_of_a_published_row_is_the_users(load):
    assert graded(load, "id,cost\nstall,3\nstall,3\n") == [("stall", "published"), ("stall", "user")]


def test_korean_ids_and_names_can_be_saved_and_set(toy_schema, tmp_path):
    (tmp_path / "cards.csv").write_text(
        "id,name,cost\n회전 목마,회전목마,3\n가게,기념품 가게,2\n", encoding="cp949"
    )
    row, _ = load_pack(toy_schema, tmp_path, ["cards.회전_목마.cost=4"]).deck("cards")
    assert (row.id, row.label, row.cost) == ("회전_목마", "회전목마", 4)


@pytest.mark.parametrize("name", ["Goal Cards.CSV", "goal-cards.tsv", "goal_cards.txt", "goal_cards.csv.txt"])
def test_a_file_is_found_under_the_names_that_programs_give_it(load, name):
    assert load(files={name: GOALS}).deck("goal_cards")[0].id == "famous"


def test_other_files_are_left_alone(load):
    others = ["README.txt", "cover.png", "goal_cards.xlsx", "._cards.csv", "~$cards.xlsx", "cards.csv.bak"]
    pack = load(files={"goal_cards.csv": GOALS, **dict.fromkeys(others, "junk")})
    assert pack.tables["cards"] == load().tables["cards"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (
            [],
            "A pack has some of: settings.toml, cards.csv, goal_cards.csv; or sheets so named.",
        ),
        (["goal_card.csv"], "is not a file of this game's pack. Did you mean 'goal_cards.csv'?"),
        (["goal_cards.old.csv"], "is not a file of this game's pack. Did you mean 'goal_cards.csv'?"),
        (["goal_cards.csv", "goal cards.tsv"], "are both goal_cards.csv. Keep one."),
        (
            ["goal_cards.csv", "cards.xlsx"],
            "cards.xlsx, line 1: no column named cost.",
        ),
    ],
)
def test_no_table_is_passed_over_in_silence(refusal, names, message):
    assert refusal(files=dict.fromkeys(names, GOALS)).endswith(message)


@pytest.mark.parametrize("name", ["absent", "x" * 999], ids=["absent", "too long"])
def test_the_pack_must_be_there(toy_schema, name):
    with pytest.raises(InputError, match=r"needs a folder|Cannot read"):
        load_pack(toy_schema, toy_schema.shipped / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,cost\na,1\nb,cheap\n", "line 3, column cost: 'cheap' is not a whole number."),
        ("id,cost\na,21\n", "line 2, column cost: 21 is too high: the most is 20."),
        ("id,cost\na,\n", "line 2, column cost: a value is needed."),
        ("id,cost\n,1\n", "line 2, column id: a value is needed."),
        ("id,cost\na.b,1\n", "line 2, column id: 'a.b' cannot be an id"),
        (
            "id,cost,source\na,1,publised\n",
            "column source: 'publised' is not known. Did you mean 'published'?",
        ),
        ("id,cost,min_playrs\na,1,3\n", "unknown column 'min_playrs'. Did you mean 'min_players'?"),
        ("id,cost,players\na,1,3\n", "unknown column 'players'. Did you mean 'min_players'?"),
        ("id,cost,Copeis\na,1,3\n", "unknown column 'copeis'. Did you mean 'copies'?"),
        ("id,cost\n" + "a,1\n" * 2049, "has 2,049 rows; a table holds at most 2,048."),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_row_is_refused_with_its_place(refusal, text, message):
    found = refusal(files={"cards.csv": text})
    assert "cards.csv" in found
    assert message in found


def test_a_unique_id_stands_on_one_row(refusal):
    assert "line 3: the id 'famous' is already in use" in refusal(
        files={"goal_cards.csv": GOALS + "Famous,2\n"}
    )


def test_a_row_whose_every_value_is_a_guess_stays_a_stand_in(load):
    pack = load(files={"cards.csv": "id,cost,source,estimated_columns\nnew,2,estimated,all\n"})
    assert pack.tables["cards"][0].source == "estimated"
