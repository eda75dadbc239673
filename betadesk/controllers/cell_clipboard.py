"""Copying and pasting cells, as in a spreadsheet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from betadesk.controllers.background import Background
from betadesk.controllers.editing import SlowEdits
from betadesk.files import cell_blocks, trial_writers
from betadesk.views.trials.grid import TrialsGrid


class CellClipboard:
    def __init__(self, grid: TrialsGrid, slow_edits: SlowEdits, background: Background) -> None:
        self._grid, self._slow_edits, self._background = grid, slow_edits, background

    def copy(self) -> None:
        """Whole rows go with their headings and ticks, and other cells as they stand."""
        grid, sheet = self._grid, self._grid.sheet
        if not (cells := grid.selected_cells()):
            return
        if cell := grid.single_cell():
            QApplication.clipboard().setText(cell_blocks.one_cell(cell.data()))
            return
        text: Callable[[], str]
        if grid.has_whole_rows_selected():
            text = partial(trial_writers.as_cells, sheet.study, sheet.table_rows(grid.selected_rows(), as_shown=True))
        else:
            places = sorted({place for _, own in cells for place in own if place and not sheet.is_hidden(place)})
            text = partial(cell_blocks.copied, sheet, grid.selected_rows(), places)
        job = self._background.begin("the rows that you copied", "clipboard")
        job.run("Copying the rows", text, QApplication.clipboard().setText)

    def paste(self, text: str) -> bool:
        """False if the text is not meant for cells, but is trials to add: with no cell chosen, at “type here”, or
        with BetaDesk's own headings."""
        grid, sheet = self._grid, self._grid.sheet
        areas = grid.selectionModel().selection().toList()
        if not (grid.hasFocus() and areas and len(sheet)):
            return False
        row, place = min(area.top() for area in areas), min(area.left() for area in areas)
        if (row == len(sheet) and place in (0, sheet.entry)) or cell_blocks.has_headings(sheet, text):
            return False
        is_one_cell = not {"\t", "\n"} & set(text)
        if is_one_cell and (cell := grid.single_cell()):
            grid.model().setData(cell, cell_blocks.block_of(text)[0][0])
            return True
        spans = grid.selected_rows() if is_one_cell else []
        edit = partial(cell_blocks.pasted_at, sheet=sheet, row=row, place=max(place, 1), text=text, filling=spans)
        self._slow_edits.attempt("Paste", edit, partial(grid.refuse, row))
        return True
