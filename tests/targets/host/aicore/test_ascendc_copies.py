"""Copies, atomics, tensor lists and signals between cores."""

import numpy as np
import pytest
from call_cases import A5, UNTOUCHED, Case, checking, numbers, placed
from kernel_runner import Kernels, Out, Workspace

BACK = "; PipeBarrier<PIPE_ALL>(); DataCopy(d, g, 256)"


def copies():
    for dtype in ("i1", "f2", "f4"):
        a = numbers(dtype, 256, -70, 70)
        size, block = a.itemsize, 32 // a.itemsize
        blocks, row = a.reshape(-1, block), 5 * size
        gaps = placed(blocks[[0, 3]], np.arange(256).reshape(-1, block)[[0, 2]], 256)
        blank = np.full(256, UNTOUCHED, dtype)
        yield Case(f"DataCopy(d, g, {block + 3})", placed(blocks[0], range(block), 256), g=a)
        yield Case("DataCopy(d, g, {2, 1, 2, 1})", gaps, g=a)
        yield Case("DataCopy(d, a, {2, 1, 2, 1})", gaps, a=a)
        yield Case("DataCopy(g, a, {2, 1, 2, 1})" + BACK, gaps, a=a, g=blank)
        rows = a[:14].reshape(2, 7)[:, :5]
        copy = f"(d, g, {{2, {row}, {2 * size}, 0, 0}}"
        padded = np.pad(rows, ((0, 0), (1, block - 6)), constant_values=9)
        yield Case(f"DataCopyPad{copy}, {{true, 1, 1, T(9)}})", padded, g=a)
        yield Case(f"SetPadValue(T(9)); DataCopyPad{copy}, {{false, 1, 1, T(0)}})", padded, g=a)
        yield Case(f"DataCopyPad{copy}, {{}})", np.hstack([rows, rows[:, [0] * (block - 5)]]), g=a)
        yield Case(f"DataCopyPad<T, PaddingMode::Compact>{copy}, {{}})", rows, g=a, chip=A5)
        want = placed(blocks[:2, :5], np.arange(14).reshape(2, 7)[:, :5], 256)
        yield Case(f"DataCopyPad(g, a, {{2, {row}, 0, {2 * size}, 0}})" + BACK, want, a=a, g=blank)
        code = "SetLoopModePara({2, 2, 128, 32, 32, 64}, DataCopyMVType::OUT_TO_UB);"
        code += "DataCopy(d, g, {1, 1, 0, 0}); ResetLoopModePara(DataCopyMVType::OUT_TO_UB)"
        yield Case(code, blocks[[0, 4, 1, 5]], g=a, chip=A5)
        b = numbers(dtype, 256, seed=1)
        for name, rule in {"Add": np.add, "Max": np.maximum, "Min": np.minimum}.items():
            code = f"SetAtomic{name}<T>(); DataCopy(g, a, 256); SetAtomicNone()"
            yield Case(code + BACK, rule(a, b), a=a, g=b)
        for call in ("InitOutput", "InitGlobalMemory"):
            want = placed(np.full(99, 3, dtype), range(1, 100), 256)
            yield Case(f"auto part = g[1]; {call}(part, 99, T(3))" + BACK, want, g=blank)
    # Two pieces of 8 from each of the rows 1 and 3, in a matrix of 4 by 30.
    a, blank = numbers("f4", 256), np.full(256, UNTOUCHED, "f4")
    at = np.arange(120).reshape(4, 30)[1::2][:, np.r_[2:10, 13:21]].ravel()
    code = "SliceInfo wide[] = {{2, 20, 3, 1, 30}, {1, 3, 1, 1, 4}};"
    code += "SliceInfo dense[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};"
    yield Case(code + "DataCopy(d, g, dense, wide, 2)", a[at], g=a)
    code += "DataCopy(g, a, wide, dense, 2)"
    yield Case(code + BACK, placed(a[:32], at, 256), a=a, g=blank)
    code = "T* at = g.GetPhyAddr(0); d(0) = AtomicAdd(at, 2); d(1) = AtomicCas(at, 6, 9);"
    code += "d(2) = AtomicCas(at, 7, 1); d(3) = AtomicMax(at, 0)"
    yield Case(code, np.int32([5, 7, 7, 1]), g=np.int32([5]), chip=A5)


test_it_agrees_with_numpy = checking(copies())

# Each block adds its number to what the block before it left.
RELAY = """KERNEL({name}) {{
  TPipe pipe;
  auto g = GLOBAL(int32_t, 0), counters = GLOBAL(int32_t, 1);
  auto x = Local<int32_t>(8), spare = Local<int32_t>(64);
  const int me = GetBlockIdx();
  {wait};
  Adds(x, Fetch(g, 8), me + 1, 8);
  Deliver(g, x, 8);
  {signal};
}}"""
FLAG = "CrossCoreSetFlag<0, PIPE_MTE3>(1); CrossCoreWaitFlag(1)"
WAYS = {
    "events": ("if (me) IBWait(counters, spare, me - 1, 0)", "IBSet(counters, spare, me, 0)"),
    "turns": (
        "InitDetermineComputeWorkspace(counters, spare); WaitPreBlock(counters, spare)",
        "NotifyNextBlock(counters, spare)",
    ),
    **{
        name: (
            f"for (int i = 0; i < me; ++i) {{ {meet}; }}",
            f"for (int i = me; i < 4; ++i) {{ {meet}; }}",
        )
        for name, meet in {"flags": FLAG, "soft_barriers": "SyncAll(counters, spare)"}.items()
    },
    "nothing": ("", ""),
}
OTHERS = """#include "test_kernel.h"
#include "lib/math/sin.h"
#include "basic_api/kernel_operator_list_tensor_intf.h"
KERNEL(lists) {
  ListTensorDesc list(arguments[0]);
  uint64_t shape[8];
  TensorDesc<int32_t> last;
  last.SetShapeAddr(shape);
  list.GetDesc(last, list.GetSize() - 1);
  GLOBAL(int32_t, 2).SetValue(0, last.GetDataObj().GetValue(last.GetShape(last.GetDim() - 1)));
}
KERNEL(prints) {
  TPipe pipe;
  AscendC::printf("%d %.1f\\n", 3, half(1.5));
  DumpTensor(GLOBAL(int32_t, 0), 7, 99);
  Local<int32_t>(8).GetValue(0);
}"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    source = tmp_path_factory.mktemp("cores") / "cores.cpp"
    relays = (RELAY.format(name=name, wait=way[0], signal=way[1]) for name, way in WAYS.items())
    source.write_text("\n".join([OTHERS, *relays]))
    return Kernels(source, source.parent)


@pytest.mark.parametrize("way", WAYS)
def test_signals_order_cores(kernels, way):
    total, counters = np.zeros(8, "i4"), np.zeros(64, "i4")
    launched = kernels.run(way, Out(total, True), Workspace(counters, True), blocks=4)
    assert set(launched.kinds) == ({"race"} if way == "nothing" else set())
    assert (total == 10).all()


@pytest.mark.parametrize("way", ["events", "soft_barriers"])
def test_the_counters_of_a_soft_signal_must_be_there_and_zeroed(kernels, way):
    def kinds(counters, initialised):
        total = Out(np.zeros(8, "i4"), True)
        return set(kernels.run(way, total, Workspace(counters, initialised), blocks=4).kinds)

    assert kinds(np.zeros(64, "i4"), False) == {"uninitialised"}
    assert kinds(np.ones(64, "i4"), True) == {"sync"}
    assert kinds(np.zeros(24, "i4"), True) == {"bounds"}


def test_a_list_gives_the_shape_and_data_of_each_tensor(kernels):
    data, got = np.arange(10, 20, dtype="i4"), np.zeros(1, "i4")
    block = np.array([48, 2 << 32 | 1, 9, 2, 2, 5, 0, data.ctypes.data], "u8")
    assert kernels.run("lists", block, data, Out(got)).clean
    assert got == 15


def test_a_replay_does_not_print_again(kernels, capfd):
    assert kernels.run("prints", np.int32([4, 5])).clean
    assert (
        capfd.readouterr().out == "3 1.5\nDumpTensor: desc=7, block=0, data_type=int32_t\n[4, 5]\n"
    )
