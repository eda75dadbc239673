"""A data file of SPSS, Stata or SAS. Its columns are read when they are wanted, since there can be thousands."""

import marshal
from collections.abc import Callable, Iterator, Sequence

from betadesk.files.importing.child_process import reader
from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, check_bytes, check_rows
from betadesk.files.readers.messages import StatisticsJob, Variables


class StatisticsGrid(Grid):
    header = True

    def __init__(self, job: StatisticsJob, check_unchanged: Callable[[], None]) -> None:
        self._job, self._check_unchanged = job, check_unchanged
        with reader(job._replace(first_rows=HEAD_ROWS)) as replies:
            variables: Variables = replies.next()
            check_rows(variables.rows)
            self.likely_rows = variables.rows
            check_bytes(variables.rows * variables.row_bytes)
            self.weight, self.encoding, self.head = variables.weight, variables.encoding, [variables.names]
            while packed := replies.next():
                self.head += map(list, zip(*marshal.loads(packed), strict=True))

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        names, *rows = self.head
        if len(rows) < HEAD_ROWS:
            yield Block([[row[column] for row in rows] for column in wanted])
            return
        self._check_unchanged()
        with reader(self._job._replace(columns=[names[column] for column in wanted])) as replies:
            count = replies.next().rows
            while packed := replies.next():
                block = Block(marshal.loads(packed))
                replies.done = min(replies.done + len(block.columns[0]) / count, 1)
                yield block
