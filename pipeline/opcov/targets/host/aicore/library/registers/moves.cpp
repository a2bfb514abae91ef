// Moves between registers and the unified buffer: aligned, indexed and unaligned.
#include <utility>
#include <vector>

#include "library/limits.h"
#include "library/registers/lanes.h"

namespace opcov::aicore::reg {
namespace {

constexpr size_t kBlocks = kRegisterBytes / kBlockBytes;

struct MovedPointers {
  std::vector<std::pair<const void**, const void*>> originals;
  size_t first = SIZE_MAX;  // Of the innermost scope, if there is one.
};

void RequireAddress(const void* at, size_t bytes) {
  if (!IsUnifiedBuffer(at)) Fail(Kind::kBounds, "its address is not in the unified buffer");
  RequireAligned(at, std::min(bytes, kBlockBytes), "the address");
}

void Put(void* at, const void* values, size_t bytes) {
  std::memcpy(Write(at, bytes), values, bytes);
}

// A mask with a bit for each of `bytes` * 8 lanes.
Predicate Thinned(const char* name, const Predicate& from, size_t bytes) {
  const Predicate mask = ValueOf(name, from);
  return MaskOf(8 * bytes, 1,
                [&](size_t i) { return BitOf(mask.words, i * (sizeof mask.words / bytes)); });
}

// The place of each lane's element, in elements.
class Places {
 public:
  Places(const char* name, const Lanes& lanes, const Indexed& indexed) : lanes_(lanes) {
    RequireAddress(indexed.base, indexed.bytes);
    const Lanes given({name, indexed.form});
    RequireRange("the number of indices", given.count, lanes.count, kRegisterBytes);
    Elements room;
    const char* indices = given.Load(indexed.indices, room);
    ForWidth(given.size, [&](auto index) {
      std::copy_n(reinterpret_cast<const decltype(index)*>(indices), lanes.count, places_);
    });
  }

  int64_t operator[](size_t lane) const { return places_[lane]; }

  // Calls visit(first lane, count) for active lanes whose elements are neighbours.
  template <typename Visitor>
  void ForEachRun(Visitor visit) const {
    lanes_.ForEachRun([&](size_t first, size_t count) {
      for (const size_t last = first + count; first < last; first += count) {
        for (count = 1;
             first + count < last && places_[first + count] == places_[first] + int64_t(count);)
          ++count;
        visit(first, count);
      }
    });
  }

 private:
  const Lanes& lanes_;
  // A device adds in 32 bits, so an index that wrapped below zero steps back.
  int32_t places_[kRegisterBytes / 2];
};

struct Squeezed {
  size_t announced = 0, stored = 0;
};

// It writes up to the last boundary between blocks, and holds the rest back.
void Append(char* at, const void* values, size_t bytes, Remainder& remainder, const void* source) {
  const size_t offset = OffsetInUnifiedBuffer(at) % kBlockBytes, end = offset + bytes;
  const size_t begin = remainder.end ? std::min<size_t>(remainder.begin, offset) : offset;
  const size_t whole = end / kBlockBytes * kBlockBytes;
  char blocks[2 * kRegisterBytes + 2 * kBlockBytes]{};
  std::memcpy(blocks, remainder.held, remainder.end);
  std::memcpy(blocks + offset, values, bytes);
  if (whole > 0) Put(at - offset + begin, blocks + begin, whole - begin);
  std::memcpy(remainder.held, blocks + whole, kBlockBytes);
  remainder.begin = whole > 0 ? 0 : begin;
  remainder.end = end - whole > remainder.begin ? end - whole : 0;
  remainder.source = source;
}

}  // namespace

Scope::Scope() {
  MovedPointers& moved = PerCore<MovedPointers>();
  outer_ = std::exchange(moved.first, moved.originals.size());
}

Scope::~Scope() {
  MovedPointers& moved = PerCore<MovedPointers>();
  // Below the kernel's frame lie the variables of functions that have returned.
  const auto* live = static_cast<const void* const*>(__builtin_dwarf_cfa());
  for (; moved.originals.size() > moved.first; moved.originals.pop_back()) {
    const auto [pointer, original] = moved.originals.back();
    if (pointer >= live) *pointer = original;
  }
  moved.first = outer_;
}

void MovePointer(void* pointer, const void* to) {
  auto* variable = static_cast<const void**>(pointer);
  auto& [originals, first] = PerCore<MovedPointers>();
  const auto same = [=](const auto& moved) { return moved.first == variable; };
  if (first != SIZE_MAX && std::none_of(originals.begin() + first, originals.end(), same))
    originals.emplace_back(variable, *variable);
  *variable = to;
}

void LoadRegister(const char* name, Spread spread, Register* out, Register* odd, const void* at) {
  const RegisterLoad call(name, out);
  const size_t size = spread.bytes, lanes = kRegisterBytes / size;
  const size_t bytes =
      spread.kind == Spread::kEveryOther ? 2 * kRegisterBytes : kRegisterBytes / spread.times;
  RequireAddress(at, bytes);
  out->written = true;
  if (bytes == kRegisterBytes) return Fetch(out->bytes, at, bytes);
  Elements values;
  Fetch(values.bytes, at, bytes);
  if (spread.kind == Spread::kEveryOther) {
    CopyEach(size, lanes, out->bytes, 1, values.bytes, 2);
    if (odd) CopyEach(size, lanes, odd->bytes, 1, values.bytes + size, 2);
    if (odd) odd->written = true;
  } else if (spread.kind == Spread::kPadWithZeros) {
    std::memset(out->bytes, 0, kRegisterBytes);
    CopyEach(size, bytes / size, out->bytes, spread.times, values.bytes, 1);
  } else if (size == bytes) {
    Fill(out->bytes, values.bytes, size, spread.times);
  } else {
    for (size_t copy = 0; copy < spread.times; ++copy)
      CopyEach(size, bytes / size, out->bytes + copy * size, spread.times, values.bytes, 1);
  }
}

void StoreRegister(const Instruction& in, Packing packing, void* at, const Register* from) {
  const RegisterStore call(in.name, from);
  const size_t kept = packing.keptBytes;
  Elements room, packed;
  if (packing.laneBytes == 0) {
    RequireAddress(at, kept);
    return Put(at, ValueOf(in.name, *from, room.bytes), kept);
  }
  const Lanes lanes(in, packing.laneBytes);
  RequireAddress(at, kBlockBytes);
  const char* values = lanes.Load(from, room);
  if (kept < lanes.size) {
    CopyEach(kept, lanes.count, packed.bytes, 1, values, lanes.size / kept);
    values = packed.bytes;
  }
  lanes.ForEachRun([&](size_t first, size_t count) {
    Put(static_cast<char*>(at) + first * kept, values + first * kept, count * kept);
  });
}

void StoreInterleaved(const char* name, size_t bytes, void* at, const Register* a,
                      const Register* b) {
  const RegisterStore call(name, a);
  RequireAddress(at, kBlockBytes);
  Elements room, values;
  for (size_t part = 0; part < 2; ++part)
    CopyEach(bytes, kRegisterBytes / bytes, values.bytes + part * bytes, 2,
             ValueOf(name, part ? *b : *a, room.bytes), 1);
  Put(at, values.bytes, sizeof values);
}

void LoadBlocks(const Instruction& in, Register* out, const void* at, uint32_t stride) {
  const RegisterLoad call(in.name, out);
  RequireAddress(at, kBlockBytes);
  RequireRange("dataBlockStride", stride, 0, UINT16_MAX);
  const Lanes lanes(in);
  bool active[kBlocks]{};
  lanes.ForEachRun([&](size_t first, size_t count) {
    std::fill(active + first * lanes.size / kBlockBytes,
              active + ((first + count) * lanes.size - 1) / kBlockBytes + 1, true);
  });
  *out = {{}, true};
  for (size_t block = 0; block < kBlocks; ++block) {
    if (!active[block]) continue;
    Fetch(out->bytes + block * kBlockBytes,
          static_cast<const char*>(at) + block * stride * kBlockBytes, kBlockBytes);
  }
}

void StoreBlocks(const Instruction& in, void* at, const Register* from, uint32_t stride) {
  const RegisterStore call(in.name, from);
  RequireAddress(at, kBlockBytes);
  RequireRange("dataBlockStride", stride, 0, UINT16_MAX);
  const Lanes lanes(in);
  Elements room;
  const char* values = lanes.Load(from, room);
  lanes.ForEachRun([&](size_t first, size_t count) {
    const size_t end = (first + count) * lanes.size;
    for (size_t begin = first * lanes.size, bytes; begin < end; begin += bytes) {
      const size_t block = begin / kBlockBytes, offset = begin % kBlockBytes;
      bytes = std::min(kBlockBytes - offset, end - begin);
      Put(static_cast<char*>(at) + block * stride * kBlockBytes + offset, values + begin, bytes);
    }
  });
}

void LoadMask(const char* name, size_t bytes, Predicate& out, const void* at) {
  const RegisterLoad call(name, &out);
  RequireAddress(at, bytes);
  char bits[2 * sizeof out.words];
  Fetch(bits, at, bytes);
  out = MaskOf(kRegisterBytes, 1,
               [&](size_t bit) { return BitOf(bits, bit * bytes / sizeof out.words); });
}

void StoreMask(const char* name, size_t bytes, void* at, const Predicate& from) {
  const RegisterStore call(name, &from);
  RequireAddress(at, bytes);
  Put(at, Thinned(name, from, bytes).words, bytes);
}

void GatherElements(const Instruction& in, Register* out, const Indexed& from) {
  const RegisterLoad call(in.name, out);
  const Lanes lanes(in);
  const Places places(in.name, lanes, from);
  const auto* base = static_cast<const char*>(from.base);
  const int64_t size = from.bytes;
  int64_t lowest = INT32_MAX, highest = INT32_MIN;
  lanes.ForEachRun([&](size_t first, size_t count) {
    for (size_t lane = first; lane < first + count; ++lane) {
      lowest = std::min(lowest, places[lane]);
      highest = std::max(highest, places[lane]);
    }
  });
  Elements gathered{}, result{};
  // One read of all that lies between the elements is faster, if that is little.
  alignas(8) char span[4 * kRegisterBytes];
  if (const size_t bytes = (highest + 1 - lowest) * size; bytes <= sizeof span) {
    Fetch(span, base + lowest * size, bytes);
    ForWidth(size, [&](auto element) {
      using T = decltype(element);
      for (size_t lane = 0; lane < lanes.count; ++lane) {
        if (lanes.IsActive(lane))
          reinterpret_cast<T*>(gathered.bytes)[lane] =
              reinterpret_cast<T*>(span)[places[lane] - lowest];
      }
    });
  } else {
    places.ForEachRun([&](size_t first, size_t count) {
      Fetch(gathered.bytes + first * size, base + places[first] * size, count * size);
    });
  }
  CopyEach(size, lanes.count, result.bytes, lanes.size / size, gathered.bytes, 1);
  lanes.StoreAll(out, result.bytes);
}

void ScatterElements(const Instruction& in, const Indexed& to, const Register* from) {
  const RegisterStore call(in.name, from);
  const Lanes lanes(in);
  const Places places(in.name, lanes, to);
  const int64_t size = to.bytes;
  Elements room, values;
  CopyEach(size, lanes.count, values.bytes, 1, lanes.Load(from, room), lanes.size / size);
  const auto placeOf = [&](size_t lane) {
    return const_cast<char*>(static_cast<const char*>(to.base)) + places[lane] * size;
  };
  places.ForEachRun([&](size_t first, size_t count) {
    Put(placeOf(first), values.bytes + first * size, count * size);
  });
  // Of lanes with one index, any may win.
  places.ForEachRun([&](size_t first, size_t count) {
    if (std::memcmp(placeOf(first), values.bytes + first * size, count * size) == 0) return;
    for (size_t lane = first; lane < first + count; ++lane) {
      if (std::memcmp(placeOf(lane), values.bytes + lane * size, size) != 0)
        DoubtValues(Kind::kSync, placeOf(lane), size,
                    "it writes different lanes to the same bytes");
    }
  });
}

void GatherWholeBlocks(const Instruction& in, Register* out, const void* base,
                       const Register* offsets) {
  const RegisterLoad call(in.name, out);
  const Lanes lanes(in);
  Elements room;
  const auto* bytes = reinterpret_cast<const int32_t*>(lanes.Load(offsets, room));
  Register result{{}, true};
  for (size_t block = 0; block < kBlocks; ++block) {
    if (!lanes.IsActive(block)) continue;
    const char* at = static_cast<const char*>(base) + bytes[block];
    RequireAddress(at, kBlockBytes);
    Fetch(result.bytes + block * kBlockBytes, at, kBlockBytes);
  }
  *out = result;
}

void FetchAhead(const char* name, Remainder& remainder, const void* at) {
  const Call call(name, Pipe::kV);
  RequireAddress(at, 1);
  remainder.loaded = OffsetInUnifiedBuffer(at) / kBlockBytes;
}

void LoadUnaligned(const Instruction& in, Register* out, Remainder& remainder, const void* at,
                   const void* next) {
  const RegisterLoad call(in.name, out);
  const Lanes lanes(in);
  RequireAddress(at, 1);
  Elements values;
  Fetch(values.bytes, at, lanes.count * lanes.size);
  const size_t offset = OffsetInUnifiedBuffer(at);
  if (offset % kBlockBytes && remainder.loaded != int64_t(offset / kBlockBytes)) {
    DoubtValues(
        Kind::kUninitialised, values.bytes, kBlockBytes - offset % kBlockBytes,
        "its first bytes come from the UnalignReg, which LoadUnAlignPre has not given them");
  }
  remainder.loaded = OffsetInUnifiedBuffer(next) / kBlockBytes;
  lanes.StoreAll(out, values.bytes);
}

void StoreUnaligned(const Instruction& in, void* at, const Register* from, Remainder& remainder,
                    uint64_t count) {
  const RegisterStore call(in.name, from);
  const Lanes lanes(in);
  RequireAddress(at, 1);
  RequireRange("the number of elements", count, 0, lanes.count);
  Elements room;
  Append(static_cast<char*>(at), lanes.Load(from, room), count * lanes.size, remainder, from);
}

void StoreMaskUnaligned(const char* name, size_t bytes, void* at, const Predicate& from,
                        Remainder& remainder) {
  const RegisterStore call(name, &from);
  RequireAddress(at, bytes);
  Append(static_cast<char*>(at), Thinned(name, from, bytes).words, bytes, remainder, &from);
}

void StoreRemainder(const char* name, void* end, Remainder& remainder) {
  const RegisterStore call(name, remainder.source);
  const size_t offset = OffsetInUnifiedBuffer(end) % kBlockBytes;
  const size_t begin = remainder.begin, stop = std::min<size_t>(offset, remainder.end);
  if (begin < stop)
    Put(static_cast<char*>(end) - offset + begin, remainder.held + begin, stop - begin);
  remainder.begin = remainder.end = 0;
}

size_t& Announced() { return PerCore<Squeezed>().announced; }

void StoreSqueezed(const Instruction& in, void* base, const Register* from, Remainder& remainder,
                   bool advances) {
  Squeezed& squeezed = PerCore<Squeezed>();
  StoreUnaligned({in.name, {Type::kB8, 1}}, static_cast<char*>(base) + squeezed.stored, from,
                 remainder, squeezed.announced);
  if (advances) squeezed.stored += squeezed.announced;
}

int64_t BytesSqueezed() { return PerCore<Squeezed>().stored; }

void ClearSqueezed() { PerCore<Squeezed>().stored = 0; }

}  // namespace opcov::aicore::reg
