"""Training finds two cards that are strong only together."""

import pytest

import balance
from tests.studies import SHORT

pytestmark = pytest.mark.slow

# Each costs points, and a short game's dinosaurs alone do not reach that threat.
ABILITIES = {
    "intern": "once: threat 16 + security 16 + points -2",
    "mascot": "once: points -2; at_end if threat >= 17: points 30",
}
PLANTED = [
    f"specialists.{card}.{change}"
    for card, ability in ABILITIES.items()
    for change in ("ongoing=", "copies=6", f"ability={ability}")
]


def test_training_finds_a_pair_that_balanced_passes_over_and_the_report_names_it(tmp_path, undrawn):
    options = {**SHORT, "set": PLANTED, "seed": 3, "quiet": True}
    bought = balance.simulate(**options, games=1000, out=tmp_path / "usual").rows("seats").collect()["bought"]
    assert not (bought.list.contains("intern") & bought.list.contains("mascot")).any()

    trained = balance.train(**options, games=12_000, out=tmp_path / "trained")
    pair = trained.summary["pairs"][0]
    assert (pair["id"], pair["clear"]) == ("intern,mascot", True)
    assert pair["before"]["high"] < 0.01 < 0.04 < pair["after"]["low"]
    assert "the one that rose most is Intern with Mascot" in " ".join(trained.findings)
