"""Jobs on Dask workers. A study and a task go out as bytes, and a product comes back."""

from __future__ import annotations

import time
from contextlib import suppress
from itertools import cycle
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any

from tieflow._native import Study

if TYPE_CHECKING:
    from distributed import Client, Future

#: A cluster that scales on demand has no workers until it is given tasks.
LEAST_WIDTH = 4
#: The seconds between looks at the workers. Two in a row must find none, as Dask restarts them.
PATIENCE = 3.0


def perform(study: Study, task: bytes) -> bytes:
    return study.perform(task)


class Cluster:
    """What the Rust side asks of a client."""

    def __init__(self, client: Client) -> None:
        self.client: Any = client
        self.studies: list[Future[Study]] = []
        self.pending: dict[Future[bytes], int] = {}
        self.finished: SimpleQueue[Future[bytes] | None] = SimpleQueue()
        self.fetched: SimpleQueue[tuple[Future[bytes], bytes | BaseException]] = SimpleQueue()
        self.fetcher = Thread(target=self._fetch, name="tieflow-fetch", daemon=True)
        self.last_look = time.monotonic()
        self.vain_looks = 0

    def _slots(self) -> list[str]:
        """The address of each thread's worker, the first threads of all workers first."""
        threads = self.client.nthreads(callback_timeout=10 * PATIENCE)
        slots = [(k, worker) for worker, count in threads.items() for k in range(count)]
        return [worker for _, worker in sorted(slots)]

    def width(self) -> int:
        return max(len(self._slots()), LEAST_WIDTH)

    def share(self, study: bytes) -> Future[Study]:
        """Sends a study as a task, which unlike scattered data outlives any worker."""
        import dask

        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TiB"}):
            self.studies.append(self.client.submit(Study, study, pure=False))
        return self.studies[-1]

    def submit(self, jobs: list[tuple[Future[Study], bytes]]) -> None:
        if self.fetcher.ident is None:
            self.fetcher.start()
        slots = self._slots()
        if len(jobs) > 2 * len(slots):
            futures = self.client.map(perform, *zip(*jobs, strict=True), pure=False)
        else:
            # Dask would queue so few tasks on the one worker that has their study.
            futures = [
                self.client.submit(perform, *job, pure=False, workers=to, allow_other_workers=True)
                for job, to in zip(jobs, cycle(slots))
            ]
        for index, future in enumerate(futures):
            self.pending[future] = index
            future.add_done_callback(self.finished.put)

    def _fetch(self) -> None:
        """Has a thread of its own, as a product that went with its worker waits for another."""
        while (future := self.finished.get()) is not None:
            try:
                self.fetched.put((future, future.result()))
            except BaseException as error:  # noqa: BLE001
                self.fetched.put((future, error))

    def wait(self, seconds: float) -> tuple[int, bytes] | str | None:
        """The index and the product of another job if one is done in this time, or else any note."""
        try:
            future, product = self.fetched.get(timeout=seconds)
        except Empty:
            if self.client.status in ("closing", "closed"):
                raise ConnectionError("the client is closed") from None
            return self._look()
        if isinstance(product, BaseException):
            raise product
        self.last_look, self.vain_looks = time.monotonic(), 0
        return self.pending.pop(future), product

    def _look(self) -> str | None:
        """A note, once for each time that nobody is there to do the jobs."""
        if time.monotonic() - self.last_look < PATIENCE:
            return None
        try:
            workers = self.client.nthreads(callback_timeout=PATIENCE)
            cause = None if workers else "the cluster has no workers"
        except TimeoutError:
            cause = "the scheduler does not answer"
        self.last_look = time.monotonic()
        self.vain_looks = self.vain_looks + 1 if cause else 0
        if self.vain_looks != 2:
            return None
        return f"{cause}, so {len(self.pending)} jobs are waiting; Ctrl-C ends the call"

    def close(self) -> None:
        """Cancels what is left, and frees the workers of the data."""
        self.finished.put(None)
        # Dask never returns from a call to a client that is closing.
        canceller = Thread(target=self._cancel, name="tieflow-cancel", daemon=True)
        canceller.start()
        canceller.join(PATIENCE)

    def _cancel(self) -> None:
        # If the scheduler is out of reach, it has dropped this client's tasks anyway.
        with suppress(Exception):
            self.client.cancel([*self.studies, *self.pending])
