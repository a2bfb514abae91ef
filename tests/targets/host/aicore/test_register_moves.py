"""The 950's loads, stores and copies against NumPy, and each hazard beside its look-alike."""

import numpy as np
from call_cases import A5, Case, checking, numbers, placed
from register_cases import in_registers

A = np.arange(1, 513, dtype="u2")
F = np.arange(1, 65, dtype="f4")


def loads():
    for mode, want in {
        "BRC_B16": A[:1].repeat(128),
        "US_B16": A[:64].repeat(2),
        "DS_B16": A[:256:2],
        "UNPACK_B16": A[:64].astype("u4").view("u2"),
        "UNPACK4_B8": A.view("u1")[:64].astype("u4").view("u2"),
        "BLK": np.tile(A[:16], 8),
        "E2B_B16": A[:8].repeat(16),
    }.items():
        yield in_registers(f"LoadAlign<T, LoadDist::DIST_{mode}>(rd, pa)", want, a=A)
    code = "RegTensor<T> even; Reg::DataCopy<T, LoadDist::DIST_DINTLV_B16>(even, rd, pa)"
    yield in_registers(code, A[1:256:2], a=A)
    update = "LoadAlign<T, PostLiteral::POST_MODE_UPDATE>(rd, pa, 48);"
    yield in_registers(2 * update, A[48:176], a=A)
    # A scope moves only its own copy of the pointer.
    yield in_registers(f"__VEC_SCOPE__ {{ {update} }} LoadAlign(rd, pa)", A[:128], a=A)
    yield in_registers("LoadAlign(rd, pa, CreateAddrReg<T>(2, 32, 1, 16))", A[80:208], a=A)
    code = "auto m = CreateMask<T, MaskPattern::H>();"
    code += "LoadAlign<T, DataCopyMode::DATA_BLOCK_COPY>(rd, pa, 9, m)"
    yield in_registers(code, np.pad(A.reshape(-1, 16)[::9].ravel(), (0, 64)), a=A)
    yield in_registers("LoadAlign(rd, pa + 1)", A[:128], a=A, finds="multiple of 32")


def stores():
    a, thirds = A[:128] * 257, "auto m = CreateMask<float, MaskPattern::M3>();"
    code = "StoreAlign<T, StoreDist::DIST_PACK_B32>(pd, ra, m)"
    yield in_registers(thirds + code, placed(a[::6], slice(0, 64, 3), 128), a=a)
    code = "StoreAlign<T, StoreDist::DIST_FIRST_ELEMENT_B16>(pd + 3, ra, all)"
    yield in_registers(code, placed(a[:1], [3], 128), a=a)
    code = "Reg::DataCopy<T, StoreDist::DIST_INTLV_B16>(pd, ra, rb, all)"
    yield in_registers(code, np.stack([a, a + 1], 1), a=a, b=a + 1)
    code = "StoreAlign<T, DataCopyMode::DATA_BLOCK_COPY>(pd, ra, 2, all)"
    yield in_registers(code, placed(a, np.arange(256) // 16 % 2 == 0, 256), a=a)
    code = "uint32_t left = 131; plt_b16(left, POST_UPDATE); auto m = plt_b16(left, POST_UPDATE);"
    yield in_registers(code + "StoreAlign(pd, ra, m)", placed(a[:3], slice(3), 128), a=a)
    yield in_registers("vector_bool m = pset_b8(PAT_ALL); StoreAlign(pd, ra, m)", a, a=a)
    bits = numbers("u1", 32, 0, 256)
    code = "MaskReg m; LoadAlign<T, MaskDist::DIST_US>(m, pa); StoreAlign(pd, m)"
    doubled = np.packbits(np.unpackbits(bits[:16], bitorder="little").repeat(2), bitorder="little")
    yield in_registers(code, doubled, a=bits)


def indexed():
    for dtype, index, count in (("f4", "u4", 64), ("i8", "u4", 64), ("u2", "u2", 128)):
        for reach in (count, 2000):
            a = numbers(dtype, reach, 0, 999)
            order = np.random.default_rng(0).permutation(reach)[:count].astype(index)
            yield in_registers("Gather(rd, pa, ri, all)", a[order], a=a, i=order)
        want = placed(a[:count], order, reach)
        yield in_registers("DataCopyScatter(pd, ra, ri, all)", want, a=a[:count], i=order)
    a = numbers("i1", 2000)
    yield in_registers("Gather(rd, pa, ri, all)", a[order].view("u1").astype("i2"), a=a, i=order)
    yield in_registers(
        "Scatter(pd, ra, ri, all)", placed(a[:256:2], order, 2000), a=a[:256], i=order
    )
    offsets = np.arange(64, dtype="u4") % 3 * 64
    want = A.reshape(-1, 16)[offsets[:8] // 32]
    yield in_registers("GatherB(rd, pa, ri, all)", want, a=A, i=offsets)


def unaligned():
    start = "UnalignReg in, out; RegTensor<T> r; pa += 3; pd += 5;"
    pre, post = "LoadUnAlignPre(in, pa);", "StoreUnAlignPost(pd, out, 0);"
    for count in (1, 7, 128):
        step = f"LoadUnAlign(r, in, pa, {count}); StoreUnAlign(pd, r, out, {count});"
        want = placed(A[3 : 3 + 3 * count], slice(5, 5 + 3 * count), 512)
        yield in_registers(start + pre + 3 * step + post, want, a=A)
    yield in_registers(start + 3 * step + post, want, a=A, finds="LoadUnAlignPre has not")
    yield in_registers(start + pre + 3 * step, placed(want[:384], slice(384), 512), a=A)
    keep = "Reg::GatherMask<T, GatherMaskMode::STORE_REG>(r, ra, m); DataCopyUnAlign(pd, r, out);"
    code = f"{start} auto m = CreateMask<T, MaskPattern::M3>(); {2 * keep}"
    code += "DataCopyUnAlignPost(pd, out); assert(Reg::GetSpr<SpecialPurposeReg::AR>() == 172)"
    yield in_registers(code, placed(np.tile(A[:128:3], 2), slice(5, 91), 128), a=A[:128])


def hazards():
    def pair(code, faulty, correct, finds, want=F, **tensors):
        for choice, text in ((faulty, finds), (correct, None)):
            yield in_registers(code.replace("@", choice), want, finds=text, **{"a": F} | tensors)

    low = "auto m = CreateMask<T, MaskPattern::VL8>();"
    eight = np.pad(F[:8], (0, 56))
    code = low + "RegTensor<T> r; Move(r, ra, m); Adds(rd, r, 0, @)"
    yield from pair(code, "all", "m", "a register that nobody wrote", eight)
    yield from pair("MaskReg m @; Adds(rd, ra, 0, m)", "", "= all", "a mask that nobody wrote")
    code = low + "RegTensor<T> r; LoadAlign(r, pa); Adds(rd, r, 0, @)"
    yield from pair(code, "all", "m", "which has 32", eight, a=F[:8])
    last = "auto* p = (T*)LocalTensor<T>(TPosition::VECCALC, TOTAL_UB_SIZE - 32, 8).GetPhyAddr();"
    code = low + last + "StoreAlign(p, ra, m); LoadAlign(ra, p); Adds(rd, ra, 0, @)"
    yield from pair(code, "all", "m", "past the unified buffer's end", eight)
    code = "StoreAlign(pb, ra, all); @; LoadAlign(rd, pb)"
    barrier = "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()"
    yield from pair(code, barrier.replace("VEC_LOAD", "VEC_STORE"), barrier, "no order", b=0 * F)
    code = "RegTensor<uint32_t> i; Duplicate(i, 0); Scatter(pd, @, i, all)"
    want = placed(F[:1], [0], 64)
    yield from pair(code, "ra", "rb", "different lanes", want, b=np.ones_like(F))


def mutexes():
    def held(pipe, code, number=3):
        return f"Mutex::Lock<PIPE_{pipe}>({number}); {code}; Mutex::Unlock<PIPE_{pipe}>({number});"

    load, add = held("MTE2", "DataCopy(a, g, 64)"), "Adds(d, a, 1, 64)"
    for code, finds in {
        load + held("V", add): None,
        load + held("V", add, 4): "no order",
        load + held("V", held("V", add)): "locked already",
    }.items():
        yield Case(code, F + 1, chip=A5, finds=finds, a=0 * F, g=F)


def shaped_copies():
    def copy(want, loops, config="", **options):
        code = f"static constexpr NdDmaConfig config{{{config}}};"
        code += f"NdDmaParams<T, 3> p{{{{{loops}}}, 9}}; DataCopy<T, 3, config>(d, g, p)"
        return Case(code, want, chip=A5, g=A[:24], **options)

    cube = A[:24].reshape(2, 3, 4)
    yield copy(cube.transpose(2, 0, 1), "{1, 4, 12}, {6, 1, 3}, {4, 3, 2}")
    yield copy(cube[:, :, :1].repeat(5, 2), "{0, 4, 12}, {1, 5, 15}, {5, 3, 2}")
    loops = "{1, 4, 12}, {1, 7, 28}, {4, 3, 2}, {1, 0, 1}, {2, 1, 0}"
    margins = ((1, 0), (0, 1), (1, 2))
    yield copy(np.pad(cube, margins, constant_values=9), loops)
    yield copy(np.pad(cube, margins, "edge"), loops, "true")
    yield copy(cube, "{1, 4, 12}, {1, 4, 12}, {4, 3, 2}, {1, 1, 1}", "false, 0, 0")
    yield copy(cube, "{1, 4, 13}, {1, 4, 12}, {4, 3, 2}", finds="which has 48")
    code = "uint32_t to[] = {2, 3, 4}, from[] = {2, 1, 4}; BroadcastTiling t;"
    code += "GetBroadcastTilingInfo<T>(3, to, from, false, t); Broadcast<T>(d, a, to, from, &t)"
    yield Case(code, A[:8].reshape(2, 1, 4).repeat(3, 1), chip=A5, a=A[:8])


FAMILIES = (loads, stores, indexed, unaligned, hazards, mutexes, shaped_copies)
test_calls = checking(case for family in FAMILIES for case in family())
