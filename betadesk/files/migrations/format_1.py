"""From format 1, of BetaDesk 0.1 and 0.2, to format 2."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

Json = dict[str, Any]

# What format 1 meant by a field that is left out. These never change.
_SETTINGS: dict[str, Json] = {
    "outcomes": {"success": "Yes", "failure": "No"},
    "estimate": {"level": 0.95, "kind": "central", "span": None},
    "sequence": {"view": "path", "step": None, "pins": [], "coin_rate": None, "coin_is_secret": True, "flips": 10},
    "test": {"view": "value", "value": 0.5, "side": "either", "odds": 1.0, "threshold": 10.0, "region": None}
    | {"rivals": ["", ""]},
    "robustness": {"view": "posteriors", "side": "above", "threshold": 0.5},
    "predict": {"trials": 10, "relation": "at least", "successes": 5},
    "groups": {"shown": None, "priors": [], "view": None, "pair": ["", ""], "better": "higher", "margin": 0.0}
    | {"order": "table"},
    "plan": {"view": "precision", "width": 0.2, "assurance": 0.8, "side": "above", "target": 0.8, "certainty": 0.9}
    | {"true_rate": 0.9, "maximum": 40, "looks": "every 10", "futility": 0.1, "early_success": None},
}
_STUDY: Json = {"title": "", "notes": "", "tab": "estimate", "report": None, "priors": [{}], "active": 0} | _SETTINGS
_PRIOR: Json = {"name": "My prior", "parts": [{}], "doubt": 0.0, "credence": 1.0}
_PART: Json = {"description": {"kind": "standard"}, "weight": 1.0, "bounds": None}
_DESCRIPTIONS: dict[str, Json] = {
    "standard": {"name": "jeffreys", "epsilon": 0.001},
    "shapes": {"alpha": 1.0, "beta": 1.0},
    "mean-and-spread": {"mean": 0.5, "sd": 0.1},
    "guess-and-worth": {"guess": 0.5, "worth": 10.0},
    "sure-range": {"sure": 0.9, "low": 0.3, "high": 0.7},
    "likeliest-and-bound": {"likeliest": 0.7, "sure": 0.95, "side": "above", "bound": 0.5},
    "quantiles": {"pairs": [[0.25, 0.4], [0.75, 0.6]]},
    "earlier-study": {"successes": 5, "trials": 10, "weight": 1.0},
    "chips": {"chips": [0, 0, 1, 2, 4, 4, 2, 1, 0, 0]},
    "one-value": {"value": 0.5},
    "list-of-values": {"pairs": [[0.5, 0.3], [0.5, 0.7]]},
}


_COLUMNS = [("Successes", "number"), ("Out of", "number"), ("Group", "text"), ("Note", "text")]
_KEPT = "viewpoint", "outcomes", "priors", "active", "interval", "sampling", "groups", "settings", "roles"
_MOST_TRIALS, _BLOCK_ROWS = 10**10, 50_000


class _Block(msgspec.Struct, forbid_unknown_fields=True):
    successes: list[int]
    trials: list[int]
    unticked: list[int] = []
    simulated: list[int] = []
    notes: dict[int, str] = {}
    group_names: list[str] = []
    groups: list[int] = []


def migrated(content: Json) -> Json:
    old = _filled(content["study"], _STUDY)
    own = {name: _filled(old[name], defaults) for name, defaults in _SETTINGS.items()}
    priors = [_prior(prior, id) for id, prior in enumerate(old["priors"])]
    ids = {prior["name"]: prior["id"] for prior in priors}
    blocks = [msgspec.json.decode(raw, type=_Block) for raw in content["rows"]]
    groups, is_tallied, is_simulation = _survey(blocks)
    views = {
        name: view for name, each in own.items() if (view := each.pop("view", None)) != _SETTINGS[name].get("view")
    }
    sequence, compared, plan = own["sequence"], own["groups"], own["plan"]

    # Format 1 gave the active prior to every group that had none of its own, however much it weighed.
    described = {} if _is_standard(priors[old["active"]]) else dict.fromkeys(groups, old["active"])
    described |= {group: ids[name] for group, name in compared["priors"] if name in ids}
    goal = _picked(plan, "side", "target", "certainty", "true_rate")
    study = {
        **_picked(old, "title", "notes", "active"),
        "viewpoint": {"question": old["tab"], "views": list(views.items()), "group": compared["shown"]}
        | {"step": sequence["step"], "order": compared["order"]},
        "outcomes": own["outcomes"],
        "priors": priors,
        "interval": _picked(own["estimate"], "level", "kind"),
        "sampling": {"rates": "auto", "tallied": is_tallied},
        # "Higher" was what a study had if nobody chose.
        "groups": {
            "priors": list(described.items()),
            "better": None if compared["better"] == "higher" else compared["better"],
        },
        "is_simulation": is_simulation,
        "columns": [{"id": id, "name": name, "kind": kind} for id, (name, kind) in enumerate(_COLUMNS)],
        "roles": {"arms": [{"successes": 0, "trials": 1}], "group": 2},
        "given_names": [["0 Yes", own["outcomes"]]],
        "settings": {
            "chosen": ["test", "tipping", "predict", "precision", "demonstration", "monitoring"],
            "estimate": _picked(own["estimate"], "span"),
            "steps": _picked(sequence, "pins"),
            "coin": _picked(sequence, "coin_rate", "flips") | {"is_secret": sequence["coin_is_secret"]},
            "test": own["test"]
            | {"alternative": "centred", "rivals": [ids.get(name) for name in own["test"]["rivals"]]},
            "tipping": own["robustness"],
            "predict": own["predict"],
            "comparison": _picked(compared, "pair", "margin"),
            "precision": _picked(plan, "width", "assurance") | {"expected": None},
            "demonstration": goal,
            "monitoring": goal | _picked(plan, "maximum", "looks", "futility", "early_success"),
        },
    }
    choices = _picked(study, *_KEPT) | {"columns": [(id, name) for id, (name, _) in enumerate(_COLUMNS[:3])]}
    study["report"] = old["report"] and [{"question": key, "choices": choices} for key in old["report"]]
    return content | {"study": study, "rows": [raw for block in blocks for raw in _rows(block)]}


def _filled(given: Any, defaults: Json) -> Json:
    fields = msgspec.convert(given, Json)
    if unknown := fields.keys() - defaults.keys():
        raise ValueError(f"it has the unknown field `{min(unknown)}`")
    return defaults | fields


def _picked(fields: Json, *names: str) -> Json:
    return {name: fields[name] for name in names}


def _prior(given: Any, id: int) -> Json:
    prior = _filled(given, _PRIOR)
    parts = [_filled(part, _PART) for part in prior["parts"]]
    return prior | {"id": id, "parts": [part | {"description": _description(part["description"])} for part in parts]}


def _description(given: Json) -> Json:
    """Two kinds are now read differently. An old study keeps the Beta that it had."""
    fields = _filled(given, {"kind": "", **_DESCRIPTIONS[given["kind"]]})
    if fields["kind"] == "guess-and-worth":
        mean, worth = msgspec.convert([fields["guess"], fields["worth"]], list[float])
        return {"kind": "shapes", "alpha": mean * worth, "beta": (1 - mean) * worth}
    return fields | {"equal_tails": False} if fields["kind"] == "sure-range" else fields


def _is_standard(prior: Json) -> bool:
    (part, *others), doubt = prior["parts"], prior["doubt"]
    return part["description"]["kind"] == "standard" and not (others or doubt or part["bounds"])


def _rows(block: _Block) -> Iterator[msgspec.Raw]:
    size = len(block.successes)
    successes, trials = np.array(block.successes, np.int64), np.array(block.trials, np.int64)
    if len(trials) != size or len(block.groups) not in (0, size):
        raise ValueError("its columns differ in length")
    impossible = (np.minimum(successes, trials) < -1) | (np.maximum(successes, trials) > _MOST_TRIALS)
    if (impossible | ((successes > trials) & (trials != -1))).any():
        raise ValueError("a row has impossible counts")
    if not all(0 <= row < size for row in (*block.notes, *block.unticked, *block.simulated)):
        raise ValueError("it refers to a row that it does not have")
    for start in range(0, size, _BLOCK_ROWS):
        rows = range(start, min(start + _BLOCK_ROWS, size))
        cells = {id: _counts(counts[start : rows.stop]) for id, counts in enumerate((successes, trials))}
        if block.groups:
            cells[2] = {"texts": block.group_names, "codes": block.groups[start : rows.stop]}
        if block.notes:
            cells[3] = {"texts": [block.notes.get(row, "") for row in rows], "codes": list(range(len(rows)))}
        marks = {
            name: [row - start for row in getattr(block, name) if row in rows] for name in ("unticked", "simulated")
        }
        yield msgspec.Raw(msgspec.json.encode({"size": len(rows), "cells": cells, **marks}))


def _counts(counts: Any) -> Json:
    distinct, codes = np.unique(counts, return_inverse=True)
    return {"texts": ["" if count < 0 else str(count) for count in distinct.tolist()], "codes": codes.tolist()}


def _survey(blocks: list[_Block]) -> tuple[list[str], bool, bool]:
    """The groups, whether the rows are a tally, and whether they are all simulated.

    A tally ("yes: 30, no: 70") was stored as batches that are all successes or all failures.
    """
    groups: dict[str, None] = {}
    are_pure, has_batches, are_simulated = True, False, bool(blocks)
    for block in blocks:
        groups |= dict.fromkeys(block.group_names)
        kinds = set(zip(block.successes, block.trials, strict=False))
        are_pure &= all(successes in (-1, 0, trials) for successes, trials in kinds)
        has_batches |= any(successes == trials > 1 for successes, trials in kinds)
        are_simulated &= len(block.simulated) == len(block.trials)
    return list(groups), are_pure and has_batches, are_simulated
