"""A view's controls in words, for someone who has not seen its page."""

from betadesk.findings.inputs import Choice, Input, Number, Steps, Text, Toggle

# They change only the look of the page, or the grounds state them already.
_UNSAID = {"order", "pinned", "exact", "curve", "group", "level", "kind", "spanned", "described_group", "population"}
# The answer names the two that are compared.
_UNSAID |= {"first", "second"}
# For controls whose labels make sense only among their neighbours.
_NAMES = {
    "better": "Direction",
    "side": "Side",
    "target": "Target",
    "successes": "Count",
    "futility": "Chance of success below which to give up",
    "bearable_loss": "Bearable expected loss",
    "null": "Rate to beat",
    "hoped": "Rate hoped for",
    "true_rate": "Supposed true rate",
    "producer_risk": "Producer's risk",
    "consumer_risk": "Consumer's risk",
    "width": "Widest interval",
    "defect": "Outcome that is a defect",
}


def shown(control: Input) -> str:
    match control:
        case Number() if control.value is not None:
            return control.quantity.show(control.value)
        case Choice():
            return next((each.label for each in control.options if each.value == control.value), "")
        case Toggle():
            return "yes" if control.value else ""
        case Steps() | Text():
            return str(control.value)
    return ""


def named_settings(inputs: tuple[Input, ...]) -> tuple[str, ...]:
    """Such as "Tested rate = 50%", for each that has an effect."""
    controls = {each.name: each for each in inputs if each.name not in _UNSAID}
    return tuple(_named(each) for each in controls.values() if shown(each) and not _is_idle(each))


def _is_idle(control: Input) -> bool:
    if isinstance(control, Steps):
        return bool(control.value == control.last)
    return control.name == "margin" and not control.value


def _named(control: Input) -> str:
    name = _NAMES.get(control.name) or control.spoken or control.label or control.name.replace("_", " ").capitalize()
    return f"{name} = “{shown(control)}”" if isinstance(control, Choice | Text) else f"{name} = {shown(control)}"
