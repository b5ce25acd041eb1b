# %% [markdown]
# # A first look at Dinosaur Island
# A result shows its findings when it is the last line of a cell.

# %%
import polars as pl

import balance

result = balance.simulate(players=3, objectives="long", games="20k", seed=1)
result

# %% The report's tables are pandas.
print(result.tables["seats"])

# %% The raw rows stay on disk until polars collects them.
winners = result.rows("seats").filter(pl.col("win_share") == 1)
print(winners.group_by("seat").agg(pl.len(), pl.col("score").mean()).sort("seat").collect())

# %% Watch the closest game.
closest = result.rows("games").sort("margin", "game").select("game").first().collect().item()
balance.replay(result.folder, closest)

# %% What would more money for the later seats do?
sweep = balance.compare(with_="start_money_step=2..6:2", objectives="long", games="5k", seed=1)
for change in sweep.summary["changes"]:
    print(change["with"], [round(seat["win_share"]["value"], 3) for seat in change["seats"]])
