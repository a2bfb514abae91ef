"""A tiling that stops at a call which host lacks."""

TILING, KERNEL = "math/blend/op_host/blend_tiling.cpp", "math/blend/op_kernel/blend.cpp"
HELPERS = """__attribute__((noinline)) static void OnlyAfterwards(int64_t count) {
  std::printf("afterwards %ld\\n", count);
}

__attribute__((noinline)) static uint32_t SpareBytes(int64_t count) {
  uint32_t most = 0, least = 0;
  if (count < 0) {
    std::puts("an ordinary gap");
  }
  AscendC::GetTanhMaxMinTmpSize(ge::Shape({count}), 4, false,
                                most, least);
  std::puts("in the same function");
  return most;
}

static ge::graphStatus TileBlend("""
CALL = """  const uint32_t spare = SpareBytes(elements);
  std::printf("in the caller %u\\n", spare);
  OnlyAfterwards(elements);
  const int64_t tiles ="""


def test_what_follows_the_call_is_listed_and_the_rest_is_still_held_to_the_gate(checkout, opcov):
    text = (checkout / TILING).read_text().replace("static ge::graphStatus TileBlend(", HELPERS)
    text = '#include "tiling/tiling_api.h"\n' + text.replace("  const int64_t tiles =", CALL)
    (checkout / TILING).write_text(text)
    kernel = (checkout / KERNEL).read_text()
    (checkout / KERNEL).write_text(kernel.replace("TPipe pipe;", "TPipe pipe{};"))
    opcov(checkout, "measure", "--op", "blend", expect=None)
    gate = ("--since", "HEAD", "--fail-under", "changed_lines=100", "--json")
    data = opcov(checkout, "coverage", "--op", "blend", *gate, expect=1).json

    assert [one["text"] for one in data["uncovered_lines"]] == ['std::puts("an ordinary gap");']
    excused = "".join(text.splitlines()[one["line"] - 1] for one in data["lines_beyond_host"])
    assert all(words in excused for words in ("afterwards %ld", "same function", "in the caller"))
    assert {one["reason"] for one in data["lines_beyond_host"]} == {
        "it follows AscendC::GetTanhMaxMinTmpSize, which host lacks"
    }
    assert "tiling" in data["unmeasurable"][KERNEL]
