import shutil
import subprocess

import pytest

from opcov.support import resources

FLOAT_TILING = "math/cumsum/op_host/arch35/cumsum_tiling_ascendc_arch35.cpp"
INT_TILING = "math/cumsum/op_host/arch35/cumsum_tiling_ascendc_int_arch35.cpp"
API = "math/cumsum/op_api/aclnn_cumsum.cpp"

# What the `flawed` tree adds to the sample: in which file, before which text.
FLAWS = [
    (
        FLOAT_TILING,
        "  split.tileWidth = ChooseWidth",
        "  if (problem.outer >= 40 && problem.length >= 700) {\n"
        "    split.key += *reinterpret_cast<volatile int*>(problem.inner / (1L << 60));  // FLAW\n"
        "  }\n"
        "  split.key += Halved<int>(problem.length) - Halved<long>(problem.length);\n",
    ),
    (
        FLOAT_TILING,
        "int64_t Pieces(",
        "template <typename T>\nT Halved(T n) {\n  if (n > 1000) {\n    return 500;\n  }\n"
        "  return n / 2;\n}\n",
    ),
    (
        INT_TILING,
        "  int64_t tileElements =",
        "  for (volatile bool spin = problem.inner >= 300 && problem.length == 3; spin;) {}\n",
    ),
    (
        API,
        "  if (auto status = CheckCumsum(self, dim, self->GetDataType(), out))",
        "  if (self->GetDataType() == ge::DT_INT16) {\n    return ACLNN_ERR_PARAM_INVALID;\n  }\n",
    ),
    (API, "  const aclTensor* sums = nullptr;", "  Rarely(plan.get());\n"),
    (
        API,
        "aclnnStatus aclnnCumsumGetWorkspaceSize(",
        """#include "opdev/platform.h"
volatile int seen;
__attribute__((always_inline, used)) inline int Inlined(int n) {  // INLINED
  return n + seen;
}
static void Rarely(aclOpExecutor* executor) {
  if (op::GetCurrentPlatformInfo().GetSocVersion() == op::SocVersion::ASCEND310P) {
    seen = 1;  // OLD CHIP
  }
  if (executor->AllocScalar(1.0f) == nullptr) {
    seen = 2;  // NO MEMORY
  }
  if (std::getenv("ASCEND_GLOBAL_LOG_LEVEL")[0] == '0') {
    seen = 3;  // DEBUG
  }
  if (Inlined(1) < 0) {
    seen = 4;  // NEVER
  }
}
""",
    ),
]


@pytest.fixture(scope="session")
def flawed(tmp_path_factory):
    """A folder whose opcov.yaml names a copy of the sample that crashes, hangs and misbehaves."""
    folder = tmp_path_factory.mktemp("flawed")
    shutil.copytree(resources.SAMPLE, folder / "tree")
    for path, anchor, addition in FLAWS:
        source = folder / "tree" / path
        before, found, after = source.read_text().partition(anchor)
        assert found, f"the sample no longer has {anchor}"
        source.write_text(before + addition + found + after)
    # All is committed but one line.
    final = (folder / "tree" / API).read_text()
    (folder / "tree" / API).write_text(final.replace("// NEVER", ""))
    author = "-c user.name=a -c user.email=a@example.com"
    script = f"git init -q && git add . && git {author} commit -qm sample"
    subprocess.run(script, shell=True, cwd=folder / "tree", check=True)
    (folder / "tree" / API).write_text(final)
    (folder / "opcov.yaml").write_text("repo: tree\n")
    return folder
