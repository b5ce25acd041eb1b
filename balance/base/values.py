"""Reads the values of options, as typed on a command line or passed from Python."""

import hashlib
import math
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.tables.values import parse_float

Count = int | float | str
Changes = str | Sequence[str] | Mapping[str, Any]
Names = str | Path | Sequence[str | Path]

DEFAULT_MARGIN = 2  # The unit is percentage points of win share.
MAX_GAMES = 10**12
_MAX_SEED = 2**63 - 1
_FRESH_SEEDS = 10**9  # A fresh seed is short enough to read out and retype.
_MAX_THREADS = 1024
_MIN_POSITIVE, _MAX_POSITIVE = 1e-9, 1e6  # Within these limits, a number is safe to square or to divide by.
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def game_count(count: Count, option: str = "--games") -> int:
    """Parse a number of games, such as `100000`, `100k`, `1e6` or `1,000,000`."""
    text = re.sub(r"(?<=\d)[,_ ](?=\d{3}(?!\d))", "", str(count).strip().lower())
    if isinstance(count, str) and (dotted := re.fullmatch(r"([1-9]\d{0,2})(\.\d{3})+", text)):
        raise InputError(
            f"{option} {count} could be read two ways. Write {text.replace('.', '')} or {dotted[1]}."
        )
    match = re.fullmatch(r"(\d+(?:\.\d+)?(?:e\+?\d{1,2})?) ?([kmb]?)", text)
    number = Decimal(match[1]) * _SUFFIXES[match[2]] if match else Decimal(0)
    if not 1 <= number <= MAX_GAMES or number % 1:
        raise InputError(
            f"{option} needs a whole number from 1 to 1e12, such as 100000 or 100k, not '{count}'."
        )
    return int(number)


def round_down(count: float) -> int:
    """Round a number of games down to two significant figures, but not below the 2 that intervals need."""
    digits = str(max(2, int(count)))
    return int(digits[:2].ljust(len(digits), "0"))


def parse_int(value: Any, option: str, low: int, high: int) -> int:
    if not re.fullmatch(r"-?\d+", str(value)) or not low <= int(value) <= high:
        raise InputError(f"{option} needs a whole number from {low} to {high}, not {value}.")
    return int(value)


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbelow(_FRESH_SEEDS) if seed is None else parse_int(seed, "--seed", 0, _MAX_SEED)


def derived_seed(seed: int, purpose: str) -> int:
    """A seed for games that share no luck with those of `seed`, and yet follow from it."""
    return int(hashlib.sha256(f"{seed} {purpose}".encode()).hexdigest()[:12], 16)


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return parse_int(threads, "--threads", 1, _MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def positive(value: float, option: str) -> float:
    if not _MIN_POSITIVE <= value <= _MAX_POSITIVE:
        raise InputError(
            f"{option} needs a number above 0, from {_MIN_POSITIVE:g} to {_MAX_POSITIVE:g}, not {value}."
        )
    return value


def margin_share(points: float) -> float:
    if not _MIN_POSITIVE <= points < 100:
        raise InputError(
            f"--margin is in points of win share, above 0 and below 100, and at least {_MIN_POSITIVE:g}, "
            f"not {points}."
        )
    return points / 100


def percentage(value: float | str, option: str) -> float:
    """Parse a share. `50%`, `50` and `0.5` all mean a half."""
    text = str(value).strip()
    try:
        number = parse_float(text.removesuffix("%"))
    except ValueError:
        number = 0
    share = number if number < 1 and not text.endswith("%") else number / 100
    if not 0 < share < 1:
        raise InputError(f"{option} needs a share above 0% and below 100%, such as 50%, not '{value}'.")
    return share


def share_reach(share: float, games: int) -> str:
    """The rough margin of error of a share over that many games, as text for a plan."""
    return f"±{min(50, 200 * math.sqrt(share * (1 - share) / games)):.2g} points"


def user_path(given: Any, what: str) -> Path:
    """Validate a path that the user gave, and expand its `~`. `what` names the path in an error."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{what} needs a path, not {shortened(repr(given))}.")
    try:
        os.fspath(given).encode()
        path = Path(given).expanduser()
        path.exists()
    except UnicodeError:
        raise InputError(
            f"{what} has a name that is not UTF-8: {shortened(ascii(os.fspath(given)))}. Rename it."
        ) from None
    except RuntimeError:
        raise InputError(
            f"{what} starts with the home of a user who is not known: {given}. For a folder of that name, "
            f"write ./{given}."
        ) from None
    except OSError as error:
        raise InputError(f"{what} cannot be {shortened(str(given))}: {error.strerror}.") from None
    require("\0" not in str(path), f"{what} has a null character in it.")
    return path


def names(listed: Names) -> list[str]:
    items = listed.split(",") if isinstance(listed, str) else [listed] if isinstance(listed, Path) else listed
    return [name.as_posix() if isinstance(name, Path) else str(name).strip() for name in items]


def change_list(changes: Changes) -> list[str]:
    """Changes as `KEY=VALUE`, from one such text, several, or a dict, whose keys may end in `+=` or `-=`."""
    if isinstance(changes, Mapping):
        return [f"{str(key).removesuffix('=')}={_typed(value)}" for key, value in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes)


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(str, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)
