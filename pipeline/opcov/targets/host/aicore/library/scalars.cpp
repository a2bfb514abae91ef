// What the scalar unit does.
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "library/limits.h"
#include "opcov/ascendc/debugging.h"
#include "opcov/ascendc/system.h"

namespace opcov::aicore {

void LoadScalar(const char* name, void* value, const void* at, size_t bytes, const void* tensor) {
  const Call call(name, Pipe::kS);
  std::memcpy(value, Read(at, bytes, tensor), bytes);
}

void StoreScalar(const char* name, void* at, const void* value, size_t bytes, const void* tensor) {
  const Call call(name, Pipe::kS);
  std::memcpy(Write(at, bytes, tensor), value, bytes);
}

void UpdateScalar(const char* name, Op op, Type type, void* at, void* value, const void* expected) {
  const Call call(name, Pipe::kS);
  RequireType(name, type);
  const size_t bytes = BytesOf(type, 1);
  void* place = Update(at, bytes);
  uint64_t old;
  std::memcpy(&old, place, bytes);
  if (!expected || std::memcmp(&old, expected, bytes) == 0) Apply(op, type, 1, place, value, &old);
  std::memcpy(value, &old, bytes);
}

void Trapped(const char* name, const char* reason) {
  const Call call(name, Pipe::kS);
  Fail(Kind::kLaunch, "%s", reason);
}

void PrintText(const char* format, ...) {
  if (IsReplay()) return;
  va_list arguments;
  va_start(arguments, format);
  std::vprintf(format, arguments);
  va_end(arguments);
}

// It looks at memory behind the machine's back, so that debugging changes no finding.
void PrintElements(const void* at, Type type, uint32_t label, uint32_t count) {
  PrintText("DumpTensor: desc=%u, block=%u, data_type=%s\n[", label, BlockIndex(), NameOf(type));
  if (type == Type::kInt4 || type >= Type::kB8) type = Type::kUint8;
  for (size_t i = 0; i < count && BytesOf(type, i + 1) <= Remaining(at); ++i) {
    double value;
    Convert(Type::kDouble, type, Rounding::kNone, 1, &value,
            static_cast<const char*>(at) + BytesOf(type, i));
    PrintText("%s%.10g", i ? ", " : "", value);
  }
  PrintText("]\n");
}

uint32_t BlockCount() { return CurrentLaunch().blocks; }

uint64_t TilingKey() { return CurrentLaunch().tilingKey; }

uint8_t* SystemWorkspace() { return static_cast<uint8_t*>(CurrentLaunch().systemWorkspace); }

uint64_t Parameters() {
  if (CurrentLaunch().parameters == nullptr) Lack("get_para_base in a gtest");
  return reinterpret_cast<uint64_t>(CurrentLaunch().parameters);
}

}  // namespace opcov::aicore
