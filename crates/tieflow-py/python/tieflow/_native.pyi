from collections.abc import Callable, Sequence
from typing import Self, final

from tieflow._dask import Cluster

__all__ = ["Sheet", "Study", "__version__", "discard_drafts", "flags", "main", "run"]
__version__: str

def main(arguments: Sequence[str]) -> int: ...
def discard_drafts() -> None: ...
def flags(command: Sequence[str]) -> list[tuple[str, str]]: ...
def run(
    arguments: Sequence[str],
    sheets: dict[str, Sheet],
    texts: dict[str, str],
    cluster: Cluster | None,
    tell: Callable[[str, str], None],
    show: Callable[[str, str, str, dict[str, list[str]]], None],
) -> bool: ...

@final
class Sheet:
    @staticmethod
    def frame(
        name: str, columns: Sequence[tuple[str, list[str] | tuple[bytes, list[str] | None]]]
    ) -> Sheet: ...
    @staticmethod
    def matrix(
        name: str,
        shape: tuple[int, int],
        cells: bytes,
        labels: tuple[Sequence[str], Sequence[str]] | None,
    ) -> Sheet: ...
    @staticmethod
    def graph(
        name: str,
        ids: Sequence[str],
        actors: int,
        edges: Sequence[tuple[int, int]],
        attributes: Sequence[tuple[str, list[str]]],
        directed: bool,
    ) -> Sheet: ...

@final
class Study:
    def __new__(cls, message: bytes) -> Self: ...
    def perform(self, task: bytes) -> bytes: ...
