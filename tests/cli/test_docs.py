"""The manual's instructions, followed as written."""

import re
import shlex
import shutil

import pytest
from tiny_project import ROOT, TEAM

from opcov.api.description import CASE_KEYS, Parameter, Rules
from opcov.cli import flags
from opcov.cli.commands import COMMANDS
from opcov.precision import policies
from opcov.records.settings import Settings
from opcov.support import resources

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_adding_an_operator_needs_no_code(project):
    neg = shutil.copytree(project.repo / "math/tiny", project.repo / "math/neg")
    for path in list(neg.rglob("*tiny*.cpp")):
        path.rename(path.with_name(path.name.replace("tiny", "neg")))
    project.configure(TEAM)
    page = (ROOT / "docs/operators.md").read_text()
    (declaration,) = re.findall(r"(?s)```yaml\n(.*?)```", page)
    (project.folder / "operators/neg").mkdir()
    (project.folder / "operators/neg/patch.yaml").write_text(declaration)
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", page)).splitlines():
        project(*shlex.split(line)[1:])
    assert (project.folder / "operators/neg/profile.yaml").exists()
    project("package", "--op", "neg")
    (archive,) = project.artifacts.glob("submissions/*_Neg.zip")
    verified = project("verify", archive, "--json").json
    (warning,) = verified["warnings"]
    assert (len(verified["files"]), "precision chapter" in warning) == (2, True)


def test_every_documented_command_parses():
    text = "\n".join(page.read_text() for page in PAGES)
    lines = re.findall(r"(?m)^(?: {4}|\$ )?opcov ([a-z]+\b[^#>&\n]*)", text)
    commands = [
        words for line in lines if line.split()[0] in COMMANDS and (words := shlex.split(line))
    ]
    assert len(commands) > 30
    for name, *words in commands:
        flags.command_parser(name).parse_intermixed_args(words)


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    keys = {field.alias or name for name, field in Settings.model_fields.items()}
    assert {key for key in keys if f"`{key}`" not in page} == {"format", "folder", "sampled"}


def seeded_faults():
    (path,) = resources.SAMPLE.parent.rglob("faults.yaml")
    return re.findall(r"- name: (.*)", path.read_text())


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cases.md", CASE_KEYS),
        ("references.md", [*Rules.model_fields, *Parameter.model_fields.keys() - {"c_type"}]),
        ("precision.md", policies.NAMES),
        ("search.md", seeded_faults()),
    ],
)
def test_every_name_is_explained(page, names):
    text = (ROOT / "docs" / page).read_text()
    assert [name for name in names if not re.search(f"`{name}[`:]", text)] == []


def test_the_readme_links_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in slugs, (page.name, anchor)
