"""A real scheduler and workers on loopback. Each has a folder of its own, as if on another machine."""

import json
import os
import select
import shutil
import signal
import socket
import socketserver
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from subprocess import STDOUT, Popen, run

import pytest
from dask import config
from distributed import Client

import balance
import balance_strategies
from balance.base.threads import in_background
from balance.runs.engine.dask import DaskExecutor
from balance.runs.engine.fingerprint import engine_build
from balance.runs.engine.jobs import Task
from tests.playing import until
from tests.studies import EXAMPLES, outcome, small_run

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder, *options):
        self.folder, self.processes = folder, {}
        card = folder / "scheduler.json"
        self.start("scheduler", "scheduler", "--port", "0", "--scheduler-file", card, *options)
        until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def start(self, name, *arguments, **variables):
        (self.folder / name).mkdir()
        with (self.folder / name / "log").open("w") as log:
            self.processes[name] = Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=self.folder / name,
                env={**os.environ, **variables},
                stdout=log,
                stderr=STDOUT,
            )

    def workers(self):
        return set(self.client.run(lambda dask_worker: dask_worker.name, on_error="ignore").values())

    def add_worker(self, name, **variables):
        self.start(name, "worker", self.address, "--name", name, "--nthreads", 2, "--no-nanny", **variables)
        until(lambda: name in self.workers())

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def close(self):
        self.client.close()
        for name in list(self.processes):
            self.kill(name)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("dask"))
    try:
        cluster.add_worker("first", BALANCE_CACHE_DIR=str(cluster.folder / "empty cache"))
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def empty(tmp_path):
    cluster = Dask(tmp_path)
    yield cluster
    cluster.close()


def test_a_worker_killed_mid_run_changes_no_row(dask, tmp_path):
    dask.add_worker("second")
    size = {"games": "1M"}
    with ThreadPoolExecutor() as pool:
        running = pool.submit(small_run, "simulate", tmp_path / "far", cluster=dask.address, **size)
        until(lambda: running.done() or list(tmp_path.glob("far/games/*.parquet")))
        dask.kill("second")
        assert len(list(tmp_path.glob("far/games/*.parquet"))) < 20
    far, near = running.result(), small_run("simulate", tmp_path / "near", **size)
    assert far.summary["timing"]["threads"] == 4
    for table in ("games", "seats"):
        assert far.rows(table).collect().equals(near.rows(table).collect())


@pytest.mark.parametrize("name", ["tune", "fairness", "collapse", "no-rows", "tournament", "compare"])
def test_a_study_finds_on_a_cluster_what_it_finds_at_home(dask, name, tmp_path):
    far = small_run(name, tmp_path / "far", cluster=dask.address)
    assert outcome(far) == outcome(small_run(name, tmp_path / "near"))


def test_a_long_run_sends_several_chunks_to_a_job_and_gets_the_same_rows(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("balance.runs.playing._TASK_GROWTH", 1)
    jobs, submit = [], DaskExecutor._submit
    monkeypatch.setattr(DaskExecutor, "_submit", lambda self, job: jobs.append(job) or submit(self, job))
    far = small_run("simulate", tmp_path / "far", cluster=dask.address, games="210k")
    assert max(len(job.kept_chunks()) for job in jobs if isinstance(job, Task)) > 1
    near = small_run("simulate", tmp_path / "near", games="210k")
    assert far.rows("seats").collect().equals(near.rows("seats").collect())


def test_a_worker_compiles_the_loop_and_a_strategy_once_each(dask, tmp_path):
    for out in ("once", "again"):
        small_run("simulate", tmp_path / out, cluster=dask.address)
    compiled = list((dask.folder / "empty cache").rglob("*.nbc"))
    assert (dask.folder / "first/log").read_text().count("Compiling.") == len(compiled) >= 2


def test_a_game_of_ones_own_travels_with_the_work(dask, tmp_path):
    shutil.copytree(EXAMPLES / "games/harbour", tmp_path / "harbour")
    options = {"game": tmp_path / "harbour/harbour.py", "games": 500}
    far = small_run("simulate", tmp_path / "far", cluster=dask.address, **options)
    assert outcome(far) == outcome(small_run("simulate", tmp_path / "near", **options))


def test_a_pack_and_a_strategy_travel_with_the_work(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "rhino-hero/bully.py", tmp_path)
    Path("pack").mkdir()
    Path("pack/settings.toml").write_text("[collapse]\nlevel = -5\n")
    own = {"pack": "pack", "strategy": "bully.py,balanced,balanced", "games": 2000}
    far = small_run("simulate", "far", cluster=dask.address, **own)
    assert outcome(far) == outcome(small_run("simulate", "near", **own))


def test_a_mistake_in_a_strategy_comes_home_as_a_mistake(dask, cli):
    Path("wrong.py").write_text("def choose(game, pack, moves):\n    return 1 / 0\n")
    command = ["simulate", "--game", "rhino-hero", "--strategy", "wrong.py", "--plain-python"]
    refusal = cli(*command, "--cluster", dask.address)
    assert (refusal.code, "ZeroDivisionError" in refusal.err) == (2, True)


def test_no_worker_or_one_of_another_version_is_refused(empty, tmp_path, cli, monkeypatch):
    monkeypatch.setattr("balance.runs.engine.dask._FIRST_WORKER", 0.1)
    assert "The cluster has no worker" in cli("simulate", "--cluster", empty.address).err
    copy = shutil.copytree(Path(balance_strategies.__file__).parent, tmp_path / "older/balance_strategies")
    (copy / "older.py").write_text("OLDER = True\n")
    empty.add_worker("laggard", PYTHONPATH=str(copy.parent))
    refusal = cli("simulate", "--cluster", empty.address)
    assert (refusal.code, "The worker 'laggard' has build" in refusal.err) == (2, True)
    assert not Path("balance-runs").exists()


def test_a_run_that_loses_its_scheduler_is_finished_at_home(empty, tmp_path):
    empty.add_worker("only")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(small_run, "simulate", tmp_path / "far", cluster=empty.address, games="1M")
        until(lambda: running.done() or list(tmp_path.glob("far/games/*.parquet")))
        empty.kill("scheduler")
    with pytest.raises(ConnectionError, match="the scheduler is gone"):
        running.result()
    assert balance.resume(tmp_path / "far", quiet=True).summary["games"] == 1_000_000


def test_an_unreachable_scheduler_is_named(cli, monkeypatch):
    monkeypatch.setattr("balance.runs.engine.dask._CONNECTING", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        refusal = cli("simulate", "--cluster", address)
    assert (refusal.code, f"No Dask scheduler answers at {address}" in refusal.err) == (2, True)


def test_a_worker_on_another_python_is_refused_by_name_even_if_it_joins_late(dask):
    with closing(DaskExecutor(dask.address)) as executor:
        executor._needed = f"build {engine_build()} on Python 3.9"
        refusal = r"The worker 'first' has build \w+ on Python 3.* needs build \w+ on Python 3\.9"
        with pytest.raises(ConnectionError, match=refusal):
            executor.results([bool])
        with pytest.raises(balance.InputError, match=refusal):
            executor._count_threads()


def test_a_worker_or_a_scheduler_without_the_product_is_refused(empty, tmp_path, monkeypatch):
    (tmp_path / "other/balance").mkdir(parents=True)
    (tmp_path / "other/balance/__init__.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "other"))
    empty.add_worker("bare")
    with pytest.raises(balance.InputError, match="The worker 'bare' has another version of balance, or none"):
        DaskExecutor(empty.address)
    with closing(Dask(tmp_path / "other")) as other:
        other.add_worker("bare")
        with pytest.raises(balance.InputError, match="The scheduler has another version of balance, or none"):
            DaskExecutor(other.address)


class SlowLink(socketserver.BaseRequestHandler):
    """Passes on what the scheduler sends at 400 kB a second."""

    def handle(self):
        with socket.create_connection(self.server.scheduler) as far, suppress(OSError):
            while True:
                for source in select.select([self.request, far], [], [])[0]:
                    if not (data := source.recv(20_000)):
                        return
                    (self.request if source is far else far).sendall(data)
                    time.sleep(len(data) / 400_000 if source is far else 0)


def test_a_slow_link_only_takes_longer(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("balance.runs.engine.dask._POLL_SECONDS", 0.1)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), SlowLink) as link:
        link.scheduler, link.daemon_threads = ("127.0.0.1", int(dask.address.rpartition(":")[2])), True
        in_background(link.serve_forever)
        far = small_run("simulate", tmp_path / "far", cluster=f"tcp://127.0.0.1:{link.server_address[1]}")
        link.shutdown()
    assert outcome(far) == outcome(small_run("simulate", tmp_path / "near"))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot freeze a process by a signal")
def test_a_frozen_scheduler_is_given_up(empty, monkeypatch):
    empty.add_worker("only")
    with closing(DaskExecutor(empty.address)) as executor:
        monkeypatch.setattr("balance.runs.engine.dask._SILENT", 1)
        empty.processes["scheduler"].send_signal(signal.SIGSTOP)
        with pytest.raises(ConnectionError, match="the scheduler has not answered for 1 s"):
            executor.results([bool])
        empty.processes["scheduler"].send_signal(signal.SIGCONT)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_cluster_works_over_tls_with_dasks_own_settings(tmp_path, cli):
    certificate = str(tmp_path / "both.pem")
    making = (
        f"req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout {tmp_path / 'key.pem'} -out {certificate}"
    )
    run(["openssl", *making.split()], check=True, capture_output=True)
    files = {"cert": certificate, "key": str(tmp_path / "key.pem")}
    tls = ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", files["key"]]
    with config.set({"distributed.comm.tls.ca-file": certificate, "distributed.comm.tls.client": files}):
        cluster = Dask(tmp_path, "--protocol", "tls", *tls)
    try:
        assert "TLS needs Dask's settings" in cli("simulate", "--cluster", cluster.address).err
        cluster.start("safe", "worker", cluster.address, "--no-nanny", "--nthreads", 1, *tls)
        until(cluster.workers)
        with config.set({"distributed.comm.tls.ca-file": certificate, "distributed.comm.tls.client": files}):
            far = small_run("simulate", "far", cluster=cluster.address, games=500)
        assert outcome(far) == outcome(small_run("simulate", "near", games=500))
    finally:
        cluster.close()
