"""Where compiled code is kept, and when it is thrown away."""

import os
import time

import pytest

from balance_sim.compiler import cache
from balance_sim.compiler.cache import CACHE_VARIABLE, cache_folder, sources_hash
from tests.playing import python

HOUR = 60 * 60
HASH = "0123456789abcdef"
KEY = f"{HASH}-key"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    return tmp_path / "kernels"


def leave(root, name, hours_ago):
    folder = root / name
    folder.mkdir(parents=True)
    (folder / "play.nbc").write_text("code")
    os.utime(folder, (time.time() - hours_ago * HOUR,) * 2)


def kept(root):
    return {folder.name for folder in root.iterdir()}


def test_the_folder_is_made_where_the_variable_says(root):
    assert cache_folder(KEY) == root / KEY
    assert list((root / KEY).iterdir()) == []


def test_without_the_variable_it_is_in_the_users_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, "")
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    assert cache_folder(KEY) == tmp_path / "boardgame-balance" / "kernels" / KEY


def test_only_the_twelve_newest_outlive_a_day(root):
    for age in range(20):
        leave(root, f"{HASH}-old{age}", 25 + age)
    cache_folder(KEY)
    assert kept(root) == {KEY, *(f"{HASH}-old{age}" for age in range(11))}


def test_a_folder_that_is_not_ours_is_never_pruned(root):
    for age in range(20):
        leave(root, f"holiday{age}", 25 + age)
    cache_folder(KEY)
    assert len(kept(root)) == 21


def test_a_folder_used_today_is_never_pruned(root):
    for age in range(20):
        leave(root, f"{HASH}-recent{age}", 1 + age)
    cache_folder(KEY)
    assert len(kept(root)) == 21


def test_using_the_oldest_folder_saves_it(root):
    for age in range(20):
        leave(root, f"{HASH}-old{age}", 25 + age)
    assert (cache_folder(f"{HASH}-old19") / "play.nbc").read_text() == "code"
    assert f"{HASH}-old18" not in kept(root)


def test_there_is_no_folder_where_none_can_be_made(root):
    root.write_text("a file in the way")
    assert cache_folder(KEY) is None


def test_there_is_no_folder_where_nothing_can_be_written(root, monkeypatch):
    # Permission bits would not stop an administrator, who may be running the tests.
    def refuse(*_):
        raise PermissionError

    leave(root, KEY, 1)
    monkeypatch.setattr(cache.Path, "touch", refuse)
    assert cache_folder(KEY) is None


def test_there_is_no_folder_without_a_home(monkeypatch):
    def homeless(_):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.delenv(CACHE_VARIABLE, raising=False)
    monkeypatch.setattr(cache, "user_cache_path", homeless)
    assert cache_folder(KEY) is None


def test_the_hash_follows_the_sources_and_nothing_else(tmp_path):
    source = tmp_path / "rules.py"
    source.write_text("price = 1")
    first = sources_hash([tmp_path])
    (tmp_path / "cards.csv").write_text("id")
    assert sources_hash([tmp_path]) == first
    source.write_text("price = 2")
    edited = sources_hash([tmp_path])
    source.rename(tmp_path / "market.py")
    assert len({first, edited, sources_hash([tmp_path])}) == 3


def test_code_edited_after_its_import_is_not_cached_as_the_new_code(tmp_path):
    (tmp_path / "entry.py").write_text("from rule import points\ndef entry(): return points()")
    (tmp_path / "rule.py").write_text(
        "from balance_sim.core.kernel import kernel\n@kernel\ndef points(): return 1"
    )
    script = (
        "import pathlib, entry; from balance_sim.compiler.entries import compile_entry\n"
        "rule = pathlib.Path('rule.py'); rule.write_text(rule.read_text().replace('1', '22'))\n"
        "print(compile_entry(entry.entry, 'int64()')())"
    )
    elsewhere = {"cwd": tmp_path, "env": {**os.environ, "BALANCE_CACHE_DIR": str(tmp_path / "cache")}}
    assert python("-c", script, **elsewhere) == "1\n"
    assert python("-c", script.replace("rule.write_text", "len"), **elsewhere) == "22\n"


def test_an_edit_or_a_move_in_a_subfolder_changes_the_hash(tmp_path):
    kernel = tmp_path / "rules/scoring.py"
    kernel.parent.mkdir()
    kernel.write_text("points = 1")
    hashes = [sources_hash([tmp_path])]
    kernel.write_text("points = 2")
    hashes.append(sources_hash([tmp_path]))
    assert cache.edited_since(time.time() - HOUR, [tmp_path])
    kernel.rename(tmp_path / kernel.name)
    assert len({*hashes, sources_hash([tmp_path])}) == 3
