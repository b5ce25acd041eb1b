"""A network's file: NumPy's `.npz`, with a JSON header and arrays of integers. It holds no pickle."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat, ValidationError

from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.model import Model
from balance_strategies.network.layers import POLICY_UNITS, USUAL_EFFORT, Matrices, Network, Traits, shapes
from balance_strategies.network.observer import Observer
from balance_strategies.network.records import MAX_NETWORKS

# Format 1 is only read. It has one network, which values moves, and which has no factors and no traits.
FIRST_FORMAT, NETWORK_FORMAT = 1, 2
NETWORK_SUFFIX = ".npz"
_HEADER = "header"
_BIAS = ""  # The bias row has this in place of an input's name.
_MAX_BYTES = 1 << 27  # The limit also applies after unzipping, and is far more than any network needs.
_TINY, _HUGE = 1e-100, 1e100
_EFFORT_RANGE = -1, 1000
# Any other trait is 0 or more.
_TRAIT_RANGES = {
    "score_scale": (_TINY, _HUGE),
    "usual_lead": (-_HUGE, _HUGE),
    "lead_unit": (_TINY, _HUGE),
    "decisions_per_game": (_TINY, _HUGE),
}


class FirstHeader(Model):
    format: int
    game: str
    about: str
    inputs: tuple[str, ...]  # These name the rows of the first layer, before its bias.
    move_inputs: tuple[str, ...]
    stages: tuple[str, ...]
    checksum: str  # The checksum covers the weights.


class Member(Model):
    inputs: tuple[str, ...]
    move_inputs: tuple[str, ...]
    stages: tuple[str, ...] = ()
    traits: dict[str, FiniteFloat]
    checksum: str


class Header(Model):
    format: int
    game: str
    about: str
    networks: tuple[Member, ...] = Field(min_length=1, max_length=MAX_NETWORKS)


_HEADERS: dict[int, type[FirstHeader | Header]] = {FIRST_FORMAT: FirstHeader, NETWORK_FORMAT: Header}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _checksum(weights: Matrices) -> str:
    return digest_of(b"".join(weight.astype("<i2").tobytes() for weight in weights))


def networks_file(game: str, networks: Sequence[Network], about: str) -> bytes:
    """The content of a file. The same networks always give the same bytes."""
    members = tuple(
        Member(inputs=inputs, move_inputs=moves, stages=stages, traits=traits, checksum=_checksum(weights))
        for inputs, moves, weights, traits, stages in networks
    )
    arrays: dict[str, Any] = {
        f"{name}{number}": matrix.astype("<i2")
        for number, network in enumerate(networks)
        for name, matrix in network.weights._asdict().items()
    }
    header = Header(format=NETWORK_FORMAT, game=game, about=about, networks=members)
    arrays[_HEADER] = np.frombuffer(header.model_dump_json().encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def load_network(path: Path) -> bytes:
    try:
        require(path.stat().st_size <= _MAX_BYTES, f"{path} is too large to be a network.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@lru_cache(16)
def values_moves(content: bytes, where: str = "The network") -> bool:
    """Whether a file's network values moves, as a shipped game's does. Any other plays by its policy."""
    header = _header(_arrays(content, where), where)
    return isinstance(header, FirstHeader) or bool(header.networks[0].stages)


@lru_cache(16)
def read_networks(content: bytes, game: str, where: str = "The network") -> tuple[Network, ...]:
    arrays, networks = _arrays(content, where), []
    header = _header(arrays, where)
    require(header.game == game, f"{where} is a network for {shortened(header.game)}, not {game}.")
    if isinstance(header, FirstHeader):
        weights = _sound_weights(arrays, "", header, where)
        weights = weights._replace(moves=np.pad(weights.moves, ((0, 0), (0, POLICY_UNITS))))
        return (Network(header.inputs, header.move_inputs, weights, {}, header.stages),)
    for number, member in enumerate(header.networks):
        weights = _sound_weights(arrays, str(number), member, where)
        if member.stages:
            fields = {name.rpartition(".")[2] for name in member.traits}
            is_whole = len(header.networks) == 1 and fields <= USUAL_EFFORT.keys()
        else:
            is_whole = member.traits.keys() == Traits.__annotations__.keys()
        require(is_whole, f"{where} is damaged: its header cannot be read.")
        for name, value in member.traits.items():
            low, high = _EFFORT_RANGE if member.stages else _TRAIT_RANGES.get(name, (0, _HUGE))
            require(low <= value <= high, f"{where} is damaged: its {shortened(name)} cannot be {value:g}.")
        networks.append(Network(member.inputs, member.move_inputs, weights, member.traits, member.stages))
    return tuple(networks)


def _sound_weights(arrays: dict[str, Any], ending: str, member: FirstHeader | Member, where: str) -> Matrices:
    weights = Matrices(*(arrays[f"{name}{ending}"] for name in Matrices._fields))
    stated = shapes(len(member.inputs), len(member.move_inputs), len(member.stages))
    if isinstance(member, FirstHeader):
        stated[Matrices._fields.index("moves")] = len(member.move_inputs), POLICY_UNITS
    fits = [(weight.dtype, weight.shape) for weight in weights] == [
        (np.dtype("<i2"), shape) for shape in stated
    ]
    require(fits and _checksum(weights) == member.checksum, f"{where} is damaged: its weights have changed.")
    return weights


@lru_cache(16)
def read_network(content: bytes, game: str, observer: Observer, where: str = "The network") -> Network:
    """The network in a file that values moves. An input of the observer's that it lacks gets zeros."""
    inputs, move_inputs, weights, traits, stages = read_networks(content, game, where)[0]
    require(bool(stages), f"{where} is a network for a user's game, which {game} cannot play by.")
    known = set(inputs) <= set(observer.input_names) and set(move_inputs) <= set(observer.move_input_names)
    questions = {name.rpartition(".")[0] for name in traits if "." in name}
    require(
        known and stages == observer.stages and questions <= set(observer.questions),
        f"{where} has inputs that this version does not know. It may be from a later one.",
    )
    weights = weights._replace(
        first=rows_for((*observer.input_names, _BIAS), (*inputs, _BIAS), weights.first),
        moves=rows_for(observer.move_input_names, move_inputs, weights.moves),
    )
    return Network(observer.input_names, observer.move_input_names, weights, traits, stages)


def rows_for(wanted: Sequence[str], stored: Sequence[str], rows: NDArray[Any]) -> NDArray[Any]:
    places = {name: place for place, name in enumerate(wanted)}
    fitted = np.zeros((len(wanted), rows.shape[1]), np.int16)
    fitted[[places[name] for name in stored]] = rows
    return fitted


def _arrays(content: bytes, where: str) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise ValueError
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = {name: np.asarray(stored[name]) for name in stored.files}
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError, MemoryError):
        raise InputError(f"{where} is damaged, or is no network that 'balance train' wrote.") from None
    require(_HEADER in arrays, f"{where} is no network that 'balance train' wrote.")
    return arrays


def _header(arrays: dict[str, Any], where: str) -> FirstHeader | Header:
    try:
        stated = json.loads(arrays[_HEADER].tobytes())
        version = stated["format"]
        header = _HEADERS[version].model_validate(stated) if version in _HEADERS else None
    except (ValueError, KeyError, TypeError, ValidationError):
        raise InputError(f"{where} is damaged: its header cannot be read.") from None
    if header is None:
        raise InputError(
            f"{where} is in network format {shortened(repr(version))}; this version reads up to format "
            f"{NETWORK_FORMAT}."
        )
    endings = range(len(header.networks)) if isinstance(header, Header) else [""]
    layers = {f"{name}{ending}" for name in Matrices._fields for ending in endings}
    require(arrays.keys() == {_HEADER, *layers}, f"{where} is damaged: a layer is missing or extra.")
    return header
