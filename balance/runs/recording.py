"""Opens the folder that a run fills: a new one, or that of the run which it resumes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from balance.base.flags import command_line
from balance.runs.engine.fingerprint import engine_build
from balance.runs.request import Request
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import RUNS_FOLDER, locked, new_folder, remove_if_unused
from balance.runs.store.manifest import Manifest, StoredRequest
from balance.scenarios.spec import GameSpec
from balance_sim.core.errors import InputError
from balance_strategies.network.files import digest_of


def open_folder(stack: ExitStack, request: Request, name: str, manifest: Manifest) -> RunFolder:
    """The folder stays locked until the stack is closed."""
    resumed, out = request.resumed, request.run.out
    try:
        path = resumed.path if resumed else new_folder(out, request.run.name or f"{request.study}-{name}")
        if not resumed and out is None:
            stack.callback(remove_if_unused, path)
        stack.enter_context(locked(path))
        if resumed and resumed.is_finished:
            resumed.keep_as_finished()
        folder = RunFolder(path, _carried_over(manifest, resumed.manifest) if resumed else manifest)
        for place, content in request.setup.inputs.copies.items():
            folder.write(place, content, durable=True)
        folder.save()
    except OSError as error:
        if resumed:
            raise InputError(f"Cannot write to {resumed.path}: {error.strerror}.") from None
        raise InputError(
            f"Cannot write to {out or RUNS_FOLDER}: {error.strerror}. Try another --out."
        ) from None
    return folder


def new_manifest(
    request: Request,
    game: GameSpec,
    flags: Mapping[str, Any],
    arguments: Sequence[str],
    options: BaseModel | None,
    *,
    keep_rows: bool,
) -> Manifest:
    """`flags` and `arguments` play the same study again, and `options` are for its report."""
    keywords = {**flags, "keep_rows": keep_rows or None, "png": request.run.png or None}
    inputs = request.setup.inputs
    return Manifest(
        version=version("boardgame-balance"),
        build=engine_build(),
        started=datetime.now().astimezone().isoformat(),
        name=" ".join(request.run.name.split()),
        note=request.run.note.strip(),
        study=request.study,
        game=game.name,
        seed=flags["seed"],
        command=command_line(request.study, *arguments, **flags),
        request=StoredRequest(
            arguments=list(arguments),
            keywords=json.loads(json.dumps(keywords, default=_as_json)),
            inputs=inputs.places,
            digests={place: digest_of(content) for place, content in inputs.copies.items()},
            notices=[inputs.without_folders(notice) for notice in inputs.notices],
        ),
        options=options.model_dump() if options else {},
        styles=game.roster.style_weights(),
        network=digest_of(game.roster.network) if game.roster.network else "",
        packs=[],
        strategies=[],
        sources=[game.source] if game.source else [],
        scenarios=[],
    )


def _carried_over(manifest: Manifest, earlier: Manifest) -> Manifest:
    """The earlier scenarios stay until they are played again, so that a second stop loses none of them."""
    kept = ("version", "build", "started", "name", "note", "packs", "strategies", "sources", "scenarios")
    request = manifest.request.model_copy(update=earlier.request.model_dump(include={"digests", "notices"}))
    return manifest.replace(request=request, **{name: getattr(earlier, name) for name in kept})


def _as_json(value: Any) -> Any:
    """A path, or a NumPy number, as JSON can hold it."""
    return value.as_posix() if isinstance(value, Path) else value.item()
