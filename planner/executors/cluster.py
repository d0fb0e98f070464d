"""A Dask cluster as an executor. Dask runs a lost worker's jobs again; all else that fails gets a plain message."""

import asyncio
import logging
import pickle
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.planner.executors.fingerprint import SAME_EVERYWHERE, code_fingerprint, run_if_same

ANSWER_WITHIN = 5.0  # s for a scheduler to answer at first, and again for a first worker to join
PATIENCE = 30.0  # s for which a cluster at work may be silent or have no workers, as while one restarts
LOOKS = 20  # at the cluster, in each of those times
DEFAULT_PORT = 8786  # Dask's own
ADDRESS = re.compile(r"(?:(?P<scheme>tcp|tls)://)?(?P<host>[\w.-]+|\[[\da-fA-F:.]+\])(?::(?P<port>\d{1,5}))?/?")


class ClusterError(InputError):
    def __init__(self, address: str, cause: str) -> None:
        super().__init__(f"{address}: {cause}")


def executor_at(address: str | None) -> AbstractContextManager[Executor | None]:
    """With no address there is no executor, and the work is done on this machine."""
    return nullcontext() if address is None else cluster_at(address)


@contextmanager
def cluster_at(address: str) -> Iterator[Executor]:
    """Connect to a scheduler, and see that it has workers, all with this very stealthlab."""
    address = _in_full(address)
    try:
        import distributed
    except ImportError:
        raise InputError('A cluster needs Dask, from the `cluster` extra: pip install "stealthlab[cluster]"') from None
    with _quietly():
        try:
            with ThreadPoolExecutor(1) as thread:  # the caller's may have an event loop already, as a notebook's does
                thread.submit(asyncio.run, _knock(address)).result()
            client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except Exception as error:  # whatever listens there may say anything
            cause = f"no Dask scheduler answered within {ANSWER_WITHIN:g} s; is `dask scheduler` running there?"
            raise ClusterError(address, f"{cause} ({error})" if address.startswith("tls") else cause) from None
        try:
            _require_workers(client, address)
            with _Cluster(client, address) as cluster:
                yield cluster
        finally:
            with suppress(OSError):
                client.close(timeout=ANSWER_WITHIN)


async def _knock(address: str) -> None:
    """Dask's client waits for ever on something that takes the connection and says nothing."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as other:
        if (await asyncio.wait_for(other.identity(), ANSWER_WITHIN))["type"] != "Scheduler":
            raise ConnectionRefusedError


def _in_full(address: str) -> str:
    parts = ADDRESS.fullmatch(address.strip())
    if not parts or not 0 < (port := int(parts["port"] or DEFAULT_PORT)) < 2**16:
        raise InputError(f"{address!r} is not a scheduler's address, such as tcp://HOST:{DEFAULT_PORT}")
    return f"{parts['scheme'] or 'tcp'}://{parts['host']}:{port}"


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs a traceback for each failure that is put in words here."""
    with ExitStack() as restoring:
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):  # each has a level of its own
            restoring.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield


def _workers_of(client: Any, timeout: float) -> int | None:
    """Their threads in all, or None if the scheduler does not say."""
    try:
        return int(sum(client.sync(client.scheduler.ncores, callback_timeout=timeout).values()))
    except Exception:  # a lost connection shows in many ways
        return None


def _require_workers(client: Any, address: str) -> None:
    deadline = time.monotonic() + ANSWER_WITHIN
    while not _workers_of(client, ANSWER_WITHIN):
        if time.monotonic() > deadline:
            command = f"dask worker {address} --host WORKER --dashboard-address 127.0.0.1:0"
            advice = f"start some with `{command}`, where WORKER is 127.0.0.1 or that machine's private address"
            raise ClusterError(address, f"the scheduler has no workers; {advice}")
        time.sleep(ANSWER_WITHIN / LOOKS)
    try:
        client.run_on_scheduler(code_fingerprint)
    except Exception:
        raise ClusterError(address, f"the scheduler cannot import this stealthlab; {SAME_EVERYWHERE}") from None
    try:
        fingerprints = client.run(code_fingerprint, on_error="return", callback_timeout=PATIENCE)
    except OSError:  # one is too busy to answer, and its jobs will check for themselves
        return
    # One that cannot be reached has just died, and will be dropped.
    others = sorted(
        name for name, found in fingerprints.items() if found != code_fingerprint() and not isinstance(found, OSError)
    )
    if others:
        who = f"{len(others)} of {len(fingerprints)} workers, such as {others[0]},"
        raise ClusterError(address, f"{who} run another stealthlab or none; {SAME_EVERYWHERE}")


class _Cluster(Executor):
    """Unlike Dask's own executor, this never waits for ever on a cluster that has gone."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._pending: dict[Future[Any], Any] = {}  # Dask's future for each of ours
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="cluster", daemon=True).start()

    @property
    def _max_workers(self) -> int:
        return _workers_of(self._client, PATIENCE) or 1

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # As bytes, which the scheduler need not understand and Dask does not look into.
        call = pickle.dumps(partial(work, *args, **kwargs))
        try:
            theirs = self._client.submit(run_if_same, code_fingerprint(), call, pure=False)
        except Exception:
            raise self._lost() from None
        ours: Future[Any] = Future()
        self._pending[ours] = theirs
        ours.add_done_callback(self._release)
        theirs.add_done_callback(partial(self._settle, ours))
        return ours

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()
        for future in list(self._pending):
            future.cancel()

    def _release(self, ours: Future[Any]) -> None:
        """Dask keeps a job while anything refers to it, and its own callback does so until the job has run."""
        self._pending.pop(ours).release()

    def _lost(self) -> ClusterError:
        return ClusterError(self._address, "the scheduler stopped answering")

    def _settle(self, ours: Future[Any], theirs: Any) -> None:
        from distributed import KilledWorker

        if ours.done():
            return
        try:
            settle = partial(ours.set_result, theirs.result())
        except KilledWorker:
            cause = "one job has killed every worker that tried it; they may have too little memory"
            settle = partial(ours.set_exception, ClusterError(self._address, cause))
        except BaseException as error:
            settle = partial(ours.set_exception, error if theirs.status == "error" else self._lost())
        with suppress(InvalidStateError):  # withdrawn meanwhile
            settle()

    def _watch(self) -> None:
        last_well = time.monotonic()
        while not self._closed.wait(PATIENCE / LOOKS):
            if workers := _workers_of(self._client, PATIENCE):
                last_well = time.monotonic()
            elif time.monotonic() - last_well > PATIENCE:
                idle = ClusterError(self._address, f"the scheduler has had no workers for {PATIENCE:g} s")
                for future in list(self._pending):
                    with suppress(InvalidStateError):
                        future.set_exception(self._lost() if workers is None else idle)
