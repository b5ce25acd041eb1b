"""A network's file: NumPy's `.npz`, with a JSON header and arrays of integers. It holds no pickle."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat, ValidationError

from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.model import Model
from balance_strategies.network.layers import Matrices, Network, Traits, policy_shapes, shapes
from balance_strategies.network.observer import Observer
from balance_strategies.network.records import MAX_NETWORKS

# A file of format 1 has one network, which values moves. One of format 2 has several, which play by a policy.
VALUING_FORMAT, NETWORK_FORMAT = 1, 2
NETWORK_SUFFIX = ".npz"
_HEADER = "header"
_BIAS = ""  # The bias row has this in place of an input's name.
_MAX_BYTES = 1 << 27  # The limit also applies after unzipping, and is far more than any network needs.
_TINY, _HUGE = 1e-100, 1e100
# Any other trait is 0 or more.
_TRAIT_RANGES = {
    "score_scale": (_TINY, _HUGE),
    "usual_lead": (-_HUGE, _HUGE),
    "lead_unit": (_TINY, _HUGE),
    "decisions_per_game": (_TINY, _HUGE),
}


class Header(Model):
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
    traits: dict[str, FiniteFloat]
    checksum: str


class PolicyHeader(Model):
    format: int
    game: str
    about: str
    networks: tuple[Member, ...] = Field(min_length=1, max_length=MAX_NETWORKS)


_HEADERS: dict[int, type[Header | PolicyHeader]] = {VALUING_FORMAT: Header, NETWORK_FORMAT: PolicyHeader}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _checksum(weights: Matrices) -> str:
    return digest_of(b"".join(weight.astype("<i2").tobytes() for weight in weights))


def network_file(game: str, observer: Observer, weights: Matrices, about: str) -> bytes:
    """The content of a network's file. The same quantized weights always give the same bytes."""
    header = Header(
        format=VALUING_FORMAT,
        game=game,
        about=about,
        inputs=observer.input_names,
        move_inputs=observer.move_input_names,
        stages=observer.stages,
        checksum=_checksum(weights),
    )
    return _content(header, weights._asdict())


def networks_file(game: str, networks: Sequence[Network], about: str) -> bytes:
    members = tuple(
        Member(inputs=inputs, move_inputs=move_inputs, traits=traits, checksum=_checksum(weights))
        for inputs, move_inputs, weights, traits in networks
    )
    matrices = {
        f"{name}{number}": matrix
        for number, network in enumerate(networks)
        for name, matrix in network.weights._asdict().items()
    }
    return _content(PolicyHeader(format=NETWORK_FORMAT, game=game, about=about, networks=members), matrices)


def _content(header: Model, matrices: Mapping[str, NDArray[Any]]) -> bytes:
    arrays: dict[str, Any] = {name: matrix.astype("<i2") for name, matrix in matrices.items()}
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
def format_of(content: bytes, where: str = "The network") -> int:
    return _header(_arrays(content, where), where).format


@lru_cache(16)
def read_networks(content: bytes, game: str, where: str = "The network") -> tuple[Network, ...]:
    """The networks in a file of format 2."""
    arrays, networks = _arrays(content, where), []
    header = _header(arrays, where)
    _require_game(header, game, where)
    assert isinstance(header, PolicyHeader)
    for number, member in enumerate(header.networks):
        weights = Matrices(*(arrays[f"{name}{number}"] for name in Matrices._fields))
        _require_sound(
            weights, policy_shapes(len(member.inputs), len(member.move_inputs)), member.checksum, where
        )
        require(
            member.traits.keys() == Traits.__annotations__.keys(),
            f"{where} is damaged: its header cannot be read.",
        )
        for name, value in member.traits.items():
            low, high = _TRAIT_RANGES.get(name, (0, _HUGE))
            require(low <= value <= high, f"{where} is damaged: its {name} cannot be {value:g}.")
        networks.append(Network(member.inputs, member.move_inputs, weights, member.traits))
    return tuple(networks)


def _require_game(header: Header | PolicyHeader, game: str, where: str) -> None:
    require(header.game == game, f"{where} is a network for {shortened(header.game)}, not {game}.")


def _require_sound(weights: Matrices, stated: list[tuple[int, ...]], checksum: str, where: str) -> None:
    fits = [(weight.dtype, weight.shape) for weight in weights] == [
        (np.dtype("<i2"), shape) for shape in stated
    ]
    require(fits and _checksum(weights) == checksum, f"{where} is damaged: its weights have changed.")


@lru_cache(16)
def read_network(content: bytes, game: str, observer: Observer, where: str = "The network") -> Matrices:
    """The quantized weights in a file of format 1. An input of the observer's that it lacks gets zeros."""
    arrays = _arrays(content, where)
    header = _header(arrays, where)
    _require_game(header, game, where)
    if not isinstance(header, Header):
        raise InputError(f"{where} is in network format {header.format}, which {game} does not play by.")
    weights = Matrices(*(arrays[name] for name in Matrices._fields))
    stated = shapes(len(header.inputs), len(header.move_inputs), len(header.stages))
    _require_sound(weights, stated, header.checksum, where)
    known = set(header.inputs) <= set(observer.input_names) and header.stages == observer.stages
    require(
        known and set(header.move_inputs) <= set(observer.move_input_names),
        f"{where} has inputs that this version does not know. It may be from a later one.",
    )
    return weights._replace(
        first=rows_for((*observer.input_names, _BIAS), (*header.inputs, _BIAS), weights.first),
        moves=rows_for(observer.move_input_names, header.move_inputs, weights.moves),
    )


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


def _header(arrays: dict[str, Any], where: str) -> Header | PolicyHeader:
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
    endings = range(len(header.networks)) if isinstance(header, PolicyHeader) else [""]
    layers = {f"{name}{ending}" for name in Matrices._fields for ending in endings}
    require(arrays.keys() == {_HEADER, *layers}, f"{where} is damaged: a layer is missing or extra.")
    return header
