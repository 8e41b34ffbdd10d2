from array import array
from typing import Any


def load(path: bytes, error_class: type[Exception], /) -> object:
    """A handle on which to open one world."""


def call(world: object, symbol: str, /, *arguments: object) -> Any:
    """Makes one of the calls that extension/module.c lists, without the GIL and one at a time, or
    raises. An answer is its other fields, the block of ambit_copy_table, and the count of rows."""


def table_ids(table: array[int], cell: int, /) -> array[int]:
    """The list that a cell of ambit_copy_table's block refers to."""
