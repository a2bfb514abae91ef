"""One audit: the test without a fault, and then once with each."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from opcov.audit.faults import Fault, Route
from opcov.audit.results import RESULT_FILE, Audited, AuditResult, Trial
from opcov.audit.verdict import Baseline
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.trial import rerun, trial
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import OpcovError

BASELINE = "no-fault"
_QUIET = {"ASCEND_SLOG_PRINT_TO_STDOUT": "0", "OPCOV_HOST_FAULT": None, "OPCOV_HOST_TRACE": None}
_SLOWDOWN_OF_A_HANG = 10
_LEAST_SECONDS_OF_A_HANG = 30


def audit(
    ws: Workspace,
    source: bytes,
    faults: Sequence[tuple[Fault, Route]],
    on_trial: Callable[[Trial], None],
) -> AuditResult:
    build(ws)
    install(ws)
    audited = Audited(
        operator=ws.profile.name,
        soc=ws.selection.soc,
        sources="" if ws.stand_in else ws.sources,
        test_sha256=storage.digest(source),
    )
    folder = audited.folder(ws.settings.artifacts)
    trace = folder / BASELINE / "trace.jsonl"
    trace.unlink(missing_ok=True)
    first = trial(ws, source, trace.parent, env={**_QUIET, "OPCOV_HOST_TRACE": str(trace)})
    if first.stop and first.stop.reason == "timeout":
        raise OpcovError(
            f"Even without a fault the test does not finish. {first.stop.description}",
            "Mend the test, or raise --timeout.",
        )
    # A second run shows the failures that come and go by themselves.
    baseline = Baseline([first, rerun(ws, folder / f"{BASELINE}-again", _QUIET)])
    limit = max(_SLOWDOWN_OF_A_HANG * first.seconds, _LEAST_SECONDS_OF_A_HANG)
    timeout = min(ws.settings.timeout, limit)
    ws = dataclasses.replace(ws, settings=ws.settings.model_copy(update={"timeout": timeout}))
    used = _routes(trace)
    trials: list[Trial] = []
    failing_status = None
    for fault, route in faults:
        name, evidence = f"{fault.name}@{route}", None
        env = {**_QUIET, "OPCOV_HOST_FAULT": name}
        # A fault on a route that no call takes changes nothing, so it is spared the run.
        if route in used and failing_status is None:
            outcome = rerun(ws, folder / name, env)
            evidence = baseline.evidence(outcome)
            failing_status = outcome.exit_status if evidence else None
        elif route in used:
            # One whole run has shown how the test ends when it fails; now a new failure will do.
            evidence = baseline.evidence(rerun(ws, folder / name, env, baseline.is_new_failure))
        trials.append(
            Trial(
                name=name,
                fault=fault.name,
                route=route,
                description=fault.description,
                caught=evidence is not None,
                route_used=route in used,
                evidence=evidence or "",
            )
        )
        on_trial(trials[-1])
    return AuditResult(
        audited=audited,
        toolkit=ws.target.toolkit(),
        failed_without_fault=first.failed,
        status_without_fault=first.exit_status,
        stop_without_fault=first.stop.description if first.stop else None,
        fails_with_status_0=failing_status == 0,
        faults=tuple(trials),
    )


def save(result: AuditResult, artifacts: Path) -> None:
    storage.save_record(result.audited.folder(artifacts) / RESULT_FILE, result)


def _routes(trace: Path) -> set[str]:
    if not trace.exists():
        return set()
    with trace.open() as lines:
        routes = {json.loads(line)["route"] for line in lines}
    trace.unlink()
    return routes
