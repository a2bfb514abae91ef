"""Making the experiments that a run's report lacks. They run on `host`, and never on a device."""

from collections.abc import Callable

from opcov.audit import results as audits
from opcov.audit.trials import audit_run
from opcov.precision.study.chapter import studies_for
from opcov.precision.study.running import plan_digest, run_study
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import SAMPLE, Settings
from opcov.search import results as searches
from opcov.search.campaign import survey
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets.kinds import MODEL, TRAITS


def gather(run: Run, profile: Profile, settings: Settings, events: Events) -> list[str]:
    """Returns a remark on each experiment that could not be made."""
    on_model = settings.model_copy(
        update={
            "target": MODEL,
            "soc": run.soc,
            "repo": SAMPLE if run.sample else run.repo,
            **dict.fromkeys(("fault", "test", "run")),
            "cases": (),
            "existing_build": False,
            "suite": "system",
        }
    )
    missing: dict[str, Callable[[], object]] = {}
    # A model's values must not stand in a device's chapter, so only a model's run gets a study.
    if TRAITS[run.target].modelled and _lacks_study(run, profile, settings):
        missing["precision study"] = lambda: run_study(on_model, profile, events, stock=False)
    search = searches.result_for(run, settings.artifacts)
    if search is None or search.experiments is None:
        missing["search"] = lambda: survey(on_model, profile, events)
    if audits.result_for(run, settings.artifacts) is None:
        missing["audit"] = lambda: audit_run(run, on_model, profile, events)
    remarks = []
    for name, experiment in missing.items():
        events.note(f"The report lacks the {name}; making it on {MODEL}.")
        try:
            experiment()
        except OpcovError as error:
            remarks.append(f"The report has no {name}. {error.cause.splitlines()[0]}")
    return remarks


def _lacks_study(run: Run, profile: Profile, settings: Settings) -> bool:
    made = [study.plan_sha256 for study in studies_for(run, settings.artifacts)]
    return bool(wanted := plan_digest(profile)) and wanted not in made and "" not in made
