"""The contest report's account of the audit."""

from pathlib import Path

from opcov.audit.results import result_for
from opcov.records.runs import Run
from opcov.support import templating


def audit_summary(run: Run, artifacts: Path) -> str:
    result = result_for(run, artifacts)
    return templating.render("report/audit.md.j2", audit=result) if result else ""
