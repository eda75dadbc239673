"""Setting controls by name, from text, as the command line does."""

from contextlib import suppress
from typing import Any, get_type_hints

import msgspec

from betadesk.findings.inputs import Action, Choice, Fold, Input, Number, Toggle
from betadesk.findings.shown_numbers import listed
from betadesk.findings.typed_numbers import read_count, read_rate
from betadesk.questions.common.question import SHARED_CONTROLS
from betadesk.questions.sections import Section
from betadesk.refusal import Refusal
from betadesk.study.study import Study


def with_controls(study: Study, sections: list[Section], controls: list[tuple[str, str]]) -> Study:
    """Each goes to every section that has a control of that name.

    Some controls take others along, or are refused until another is set. So all are set twice, and their order does
    not matter.
    """
    for name, text in controls:
        with suppress(Refusal):
            study = _with_control(study, sections, name, text)
    for name, text in controls:
        try:
            study = _with_control(study, sections, name, text)
        except Refusal as refusal:
            raise Refusal(f"--set {name}={text}: {refusal}") from refusal
    return study


def _with_control(study: Study, sections: list[Section], name: str, text: str) -> Study:
    known, viewed = set[str](), study.viewpoint.views
    for question, view in sections:
        shown = question.turned_to(study, view)
        offered = (each for each in question.inputs(shown) if not isinstance(each, Action | Fold))
        inputs = {each.name: each for each in offered if each.name != "view"}
        types = _types(study, question.views[view].settings)
        known |= {*inputs, *types}
        if name in types or name in inputs:
            value = _typed(text, types[name]) if name in types else _entered(text, inputs[name])
            study = question.edited(shown, name, value).with_settings("viewpoint", views=viewed)
    if name not in known:
        raise Refusal(f"No question that was asked has that control. They have {listed(sorted(known))}.")
    if study.viewpoint.group is not None and name == "group" and study.viewpoint.group not in study.trials.groups:
        raise Refusal("There is no such group.")
    return study


def _types(study: Study, settings: str) -> dict[str, Any]:
    def fields(name: str) -> dict[str, Any]:
        return get_type_hints(type(study.settings_named(name)))

    return {name: fields(owner)[name] for name, owner in SHARED_CONTROLS.items()} | (
        fields(settings) if settings else {}
    )


def _typed(text: str, kind: Any) -> Any:
    """JSON, or else text, or else a number as the window reads it."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(text, type=kind)
    with suppress(msgspec.ValidationError):
        return msgspec.convert(text, kind)
    with suppress(msgspec.ValidationError, Refusal):
        return msgspec.convert(read_count(text) if kind in (int, int | None) else read_rate(text), kind)
    choices = [f"“{each}”" for each in getattr(kind, "__args__", ()) if isinstance(each, str)]
    raise Refusal(f"Give {listed(choices, 'or')}." if choices else "That is not a value that this control can take.")


def _entered(text: str, control: Input) -> Any:
    if isinstance(control, Choice):
        for option in control.options:
            if _typed(text, str) == option.label:
                return option.value
        raise Refusal(f"Give {listed([f'“{option.label}”' for option in control.options[:20]], 'or')}.")
    return (
        control.quantity.read(text)
        if isinstance(control, Number)
        else _typed(text, bool if isinstance(control, Toggle) else str)
    )
