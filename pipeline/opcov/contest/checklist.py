"""How an entry stands in the five dimensions that the judges score."""

from dataclasses import dataclass

from opcov.contest.evidence import Evidence
from opcov.contest.report import Report, own_words, prose_files
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.targets.kinds import is_rehearsal

_ASKED = {
    "understanding": "your understanding of the operator",
    "strategy": "your design, reference and tolerances",
    "precision": "what your cases' errors show",
    "reflection": "your lessons and suggestions",
}


@dataclass(frozen=True)
class Item:
    dimension: str
    state: str
    to_do: str = ""


def checklist(
    run: Run, profile: Profile, settings: Settings, report: Report, known: Evidence
) -> list[Item]:
    gaps, total = known.gaps, run.total

    def top_up(kind: str, noun: str) -> str:
        reachable = sum(g.size for g in gaps.gaps if g.call and g.kind == kind) if gaps else 0
        return f"{reachable} more {noun} can be reached: see `opcov gaps`." if reachable else ""

    return [
        _runs(run, known),
        Item("Line coverage", " ".join(str(total.lines).split()), top_up("line", "lines")),
        Item(
            "Branch coverage",
            f"{' '.join(str(total.branches_executed).split())} executed",
            top_up("decision", "untaken branches"),
        ),
        _precision(run, known, bool(settings.report_file)),
        _report(profile, settings, report, known),
    ]


def _runs(run: Run, known: Evidence) -> Item:
    name, outcome = "Compiles and runs", run.outcome
    if outcome is None:
        return Item(name, "not recorded", "Run `opcov measure`.")
    counts = {"declared": outcome.xfailed, "unverified": outcome.unverified}
    state = f"on {run.target}: {outcome.passed} passed, {outcome.failed} failed"
    state += "".join(f", {count} {word}" for word, count in counts.items() if count)
    if not outcome.ok:
        return Item(name, state, "Mend the failures, or declare the operator's: `opcov declare`.")
    if not outcome.passed:
        return Item(
            name, state, "Check results and print [PASS] or [FAIL]; printing alone loses marks."
        )
    if known.audit and (missed := len(known.audit.faults) - known.audit.caught):
        return Item(name, state, f"The test misses {missed} seeded faults: see `opcov audit`.")
    if is_rehearsal(run.target):
        return Item(name, state, "Measure and package again on the contest's machine.")
    return Item(name, state)


def _precision(run: Run, known: Evidence, own_report: bool) -> Item:
    name, command = "Precision analysis", f"`opcov precision --op {run.operator}`"
    if own_report:
        return Item(name, "as your report has it")
    if known.studies:
        study = known.studies[0]
        state = f"{len(study.scenarios)} scenarios, {len(study.samples)} cases on {study.target}"
        if study.stock:
            state += ", of the stock operator"
        if study.having("zeros") and not any(one.stock for one in known.studies):
            return Item(name, state, "Try `opcov precision --stock`.")
        return Item(name, state)
    if known.errors:
        return Item(name, "only the errors that the test printed", f"Run {command}.")
    return Item(name, "no measurements", f"Run {command}, or print `Max error: N` in each case.")


def _report(profile: Profile, settings: Settings, report: Report, known: Evidence) -> Item:
    state = f"{len(report.text.encode()) / 1000:.0f} KB"
    to_do = [f"Mend {len(report.dead_links)} dead link(s)."] if report.dead_links else []
    if not settings.report_file:
        words = own_words(settings, profile)
        written = sum(map(bool, words.values()))
        state += f", {len(known.defects)} defect(s), your own words in {written} of 5 sections"
        paths = prose_files(settings, profile)
        if asked := [
            f"{what} ({paths[key].name})" for key, what in _ASKED.items() if not words[key]
        ]:
            to_do.append(f"In {settings.prose.name}/{profile.name}/, write {'; '.join(asked)}.")
    return Item("Report", state, " ".join(to_do))
