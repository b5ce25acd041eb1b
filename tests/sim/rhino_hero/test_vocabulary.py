from balance_sim.rhino_hero.rules.state import Symbol


def test_plain_roofs_come_first_and_doubles_last_as_the_loops_over_kinds_assume():
    assert (min(Symbol), max(Symbol)) == (Symbol.NONE, Symbol.DOUBLE)
