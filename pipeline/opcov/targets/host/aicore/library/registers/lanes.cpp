#include "library/registers/lanes.h"

#include <iterator>

namespace opcov::aicore::reg {
namespace {

void Unwritten(const char* name, void* value, size_t bytes, const char* what) {
  const Call call(name, Pipe::kV);
  std::memset(value, 0, bytes);
  DoubtValues(Kind::kUninitialised, value, bytes, what);
}

}  // namespace

void CopyEach(size_t bytes, size_t count, void* out, size_t outStep, const void* in,
              size_t inStep) {
  ForWidth(bytes, [&](auto element) {
    using T = decltype(element);
    for (size_t i = 0; i < count; ++i)
      static_cast<T*>(out)[i * outStep] = static_cast<const T*>(in)[i * inStep];
  });
}

const char* ValueOf(const char* name, const Register& from, char* room) {
  if (from.written) return from.bytes;
  Unwritten(name, room, kRegisterBytes, "it reads the lanes of a register that nobody wrote");
  return room;
}

Predicate ValueOf(const char* name, const Predicate& from) {
  if (from.written) return from;
  Predicate value{{}, true};
  Unwritten(name, value.words, sizeof value.words, "it reads the bits of a mask that nobody wrote");
  // Its author meant all lanes, so the values stay right and there is only the one finding.
  for (uint64_t& word : value.words) word = ~word;
  return value;
}

void Fetch(void* out, const void* at, size_t bytes) {
  // The compiler keeps the last 8 KiB for itself, and they can be read.
  constexpr int64_t kReservedBytes = 8 << 10;
  const int64_t room = int64_t{CurrentLaunch().unifiedBufferBytes} - OffsetInUnifiedBuffer(at);
  const bool overruns = int64_t(bytes) > room && int64_t(bytes) <= room + kReservedBytes;
  const size_t inside = overruns ? std::max<int64_t>(room, 0) : bytes;
  std::memcpy(out, Read(at, inside), inside);
  if (!overruns) return;
  char* rest = static_cast<char*>(out) + inside;
  std::memset(rest, 0, bytes - inside);
  DoubtValues(Kind::kBounds, rest, bytes - inside, "it reads bytes past the unified buffer's end");
}

Lanes::Lanes(const Instruction& in, size_t elementBytes)
    : size(elementBytes),
      count(kRegisterBytes * in.form.registers / size),
      in_(in),
      step_(size / in.form.registers),
      mask_(FirstLanes(step_, count, 1)),
      all_(true) {
  if (in.mask == nullptr) return;
  const Predicate given = ValueOf(in.name, *in.mask);
  for (size_t i = 0; i < std::size(given.words); ++i) {
    all_ &= (mask_.words[i] & ~given.words[i]) == 0;
    mask_.words[i] &= given.words[i];
  }
}

const char* Lanes::Load(Source source, Elements& room) const {
  if (source.scalar) {
    ForWidth(size, [&](auto element) {
      std::memcpy(&element, source.scalar, sizeof element);
      std::fill_n(reinterpret_cast<decltype(element)*>(room.bytes), count, element);
    });
    return room.bytes;
  }
  if (source.registers == nullptr) return nullptr;
  if (in_.form.registers == 1) return ValueOf(in_.name, *source.registers, room.bytes);
  for (size_t part = 0; part < 2; ++part) {
    Register spare;
    CopyEach(step_, count, room.bytes + part * step_, 2,
             ValueOf(in_.name, source.registers[part], spare.bytes), 1);
  }
  return room.bytes;
}

void Lanes::Blend(Elements& values, const char* others) const {
  if (all_) return;
  static constexpr Elements kZeros{};
  ForWidth(size, [&](auto element) {
    using T = decltype(element);
    auto* kept = reinterpret_cast<T*>(values.bytes);
    const auto* other = reinterpret_cast<const T*>(others ? others : kZeros.bytes);
    for (size_t lane = 0; lane < count; ++lane) {
      const T active = -T(IsActive(lane));
      kept[lane] = (kept[lane] & active) | (other[lane] & ~active);
    }
  });
}

void Lanes::Store(Register* out, Elements& values) const {
  Elements room;
  if (!all_) Blend(values, in_.merges ? Load(out, room) : nullptr);
  StoreAll(out, values.bytes);
}

void Lanes::StoreAll(Register* out, const void* values) const {
  if (in_.form.registers == 1) std::memcpy(out->bytes, values, kRegisterBytes);
  for (size_t part = 0; part < in_.form.registers; ++part) {
    if (in_.form.registers == 2)
      CopyEach(step_, count, out[part].bytes, 1, static_cast<const char*>(values) + part * step_,
               2);
    out[part].written = true;
  }
}

}  // namespace opcov::aicore::reg
