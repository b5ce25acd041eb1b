import textwrap

import pytest

from tests.kit.games import SMALLEST


@pytest.fixture
def game_file(tmp_path):
    """Writes the smallest game with more code after it, whose definitions take the place of its own."""

    def write(more="", name="mine"):
        (tmp_path / "cards.csv").write_text("id,name,copies,cost\nant,Ant,5,1\nbee,Bee,5,2\ncat,Cat,5,3\n")
        path = tmp_path / f"{name}.py"
        path.write_text(SMALLEST + textwrap.dedent(more))
        return path

    return write
