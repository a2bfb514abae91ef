"""`opcov precision`"""

from opcov.precision.study import records
from opcov.precision.study.records import Sample, Study
from opcov.precision.study.running import run_study
from opcov.precision.study.wording import figure
from opcov.records.findings import Ran
from opcov.records.settings import BUILDING
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options
from opcov.support.iterables import by_key
from opcov.support.text import some
from opcov.targets.kinds import TARGETS

SHARED = (*BUILDING, "timeout", "fault", "device")
_STATES = {"sound": "", "deviates": "DEVIATES", "zeros": "ALL ZEROS", "missing": "NO OUTPUT"}
_RAN: dict[Ran, str] = {"kernel": "the real kernel", "model": "a CPU model"}


class Options(options.Options):
    stock: bool = options.switch("study the toolkit's operator, not our package")


def main(call: Invocation[Options]) -> Outcome:
    study = run_study(call.settings, call.profile(), console, stock=call.options.stock)
    folder = records.folder_of(call.settings.artifacts, study.id)
    _show(study)
    console.say(f"Analysis: {folder / records.CHAPTER_FILE}")
    data = {"passed": study.passed, "folder": folder, **study.model_dump(mode="json")}
    return Outcome(data, study.passed)


def _row(sample: Sample) -> tuple[str, ...]:
    errors = sample.errors
    figures = (
        (errors.max_abs, errors.max_ulp, errors.share_of_bound, errors.growth)
        if errors
        else (None,) * 4
    )
    return (
        str(sample.number),
        f"{sample.route} {sample.dtype} {list(sample.shape)}",
        sample.input,
        *(figure(value, 3) for value in figures),
        _STATES[sample.state],
    )


def _show(study: Study) -> None:
    whose = "the toolkit's stock operator" if study.stock else "our package"
    values = TARGETS[study.target].wording.source
    if study.launched("kernel"):
        values = "its kernel on a CPU, not an NPU"
    source = f"{study.operator} on {study.target} ({values}), {whose}"
    columns = (">#", "Call", "Input", ">Max error", ">Max ULP", ">Max error/bound", ">Growth", "")
    console.table(f"Precision of {source}", columns, map(_row, study.samples))
    for ran, what in _RAN.items():
        if counts := [f"{count} of {name}" for name, count in study.launched(ran).items()]:
            console.say(f"Launches that ran {what}: {', '.join(counts)}.")
    for finding in study.findings:
        console.say(f"  {finding}", "yellow")
    for fit in study.fits:
        names = [model.name for model, differences in fit.nearest if not differences]
        nearest, differences = fit.nearest[0]
        models = some(names, 3)
        closest = f"the nearest, {nearest.name}, differs in {differences} of {fit.elements}"
        console.say(f"{fit.route} {fit.dtype}, {fit.verdict}: {models or closest}")
    if zeros := study.having("zeros"):
        routes = ", ".join(dict.fromkeys(sample.route for sample in zeros))
        advice = "" if study.stock else " Try --stock for the toolkit's operator."
        console.say(f"Defect: {routes} returned only zeros, which is not rounding.{advice}", "red")
    by_detail = by_key((s.detail, f"#{s.number}") for s in study.having("deviates", "missing"))
    for detail, numbers in by_detail.items():
        console.say(f"{', '.join(numbers)}: {detail}", "red")
