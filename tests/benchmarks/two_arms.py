"""From a change of the prior to a two-arm plan, or the advice on an A/B/C test, on screen."""

from tests.asking import study_of
from tests.benchmarks.frames import PRIORS, alpha_of, press, study_with, window
from tests.benchmarks.measuring import Line
from tests.benchmarks.tabs import STEPS, on_show
from tests.tables import table_of


def measure():
    # The prior that changes is the control's, so no boundary is found twice.
    worse = {"margin": -0.1, "true_rates": (0.85, 0.85), "priors": (None, 0)}
    abc = study_of(A=(160, 4000), B=(188, 4000), C=(176, 4000)).table
    cases = {
        f"Non-inferiority, {size:,} an arm": (table_of(), "plan/comparison", worse | {"sizes": (size, size)}, target)
        for size, target in ((200, 5), (1000, 25), (50_000, 100))
    }
    cases["Find the size of such a study"] = table_of(), "plan/comparison", worse, None
    cases["Decide an A/B/C test"] = abc, "groups/control", {}, None
    with window() as bench:
        for name, (table, key, settings, target) in cases.items():
            times = []
            for kind in ("Beta", "mixture"):
                study = (
                    study_with(table, PRIORS[kind]).with_group_prior("A", 0).with_settings("groups", better="higher")
                )
                bench.document.reset(on_show(study, key, **settings))
                times.append(f"{press(alpha_of(bench), STEPS, bench):,.0f}")
            yield Line(
                name, " / ".join(times), f"Beta / mixture; {target}× the baseline" if target else "Beta / mixture"
            )
