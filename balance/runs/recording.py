"""Opens the folder that a run fills: a new one, or that of the run which it resumes."""

from contextlib import ExitStack
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from balance.base.flags import command_line
from balance.base.options import StudyOptions
from balance.runs.engine.fingerprint import engine_build
from balance.runs.request import Request
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import RUNS_FOLDER, locked, new_folder, remove_if_unused
from balance.runs.store.manifest import Manifest, StoredRequest
from balance.scenarios.game_spec import GameSpec
from balance_sim.core.errors import InputError
from balance_strategies.network.files import digest_of


def open_folder(stack: ExitStack, request: Request[StudyOptions], name: str, manifest: Manifest) -> RunFolder:
    """Open and lock the run's folder. It stays locked until the stack is closed."""
    resumed, out = request.resumed, request.options.out or None
    try:
        path = (
            resumed.path
            if resumed
            else new_folder(out, request.options.name or f"{request.study.name}-{name}")
        )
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


def new_manifest(request: Request[StudyOptions], game: GameSpec, options: StudyOptions) -> Manifest:
    """The manifest of a new run.

    `options` are the request's, with the seed and whatever else the study settled.
    """
    arguments, keywords = options.replace(game=Path(options.game).name).record()
    inputs = request.setup.inputs
    return Manifest(
        version=version("boardgame-balance"),
        build=engine_build(),
        started=datetime.now().astimezone().isoformat(),
        name=" ".join(request.options.name.split()),
        note=request.options.note.strip(),
        study=request.study.name,
        game=game.name,
        seed=options.seed or 0,
        command=command_line(request.study.name, *arguments, **keywords),
        request=StoredRequest(
            arguments=list(arguments),
            keywords=keywords,
            inputs=inputs.places,
            digests={place: digest_of(content) for place, content in inputs.copies.items()},
            notices=[inputs.without_folders(notice) for notice in inputs.notices],
        ),
        packs=[],
        strategies=[],
        sources=[game.source] if game.source else [],
        scenarios=[],
    )


def _carried_over(manifest: Manifest, earlier: Manifest) -> Manifest:
    """Keep a resumed run's scenarios until they are played again, so that a second stop loses none."""
    kept = ("version", "build", "started", "name", "note", "packs", "strategies", "sources", "scenarios")
    request = manifest.request.model_copy(update=earlier.request.model_dump(include={"digests", "notices"}))
    return manifest.replace(request=request, **{name: getattr(earlier, name) for name in kept})
