// Where in the kernel something happens, and the findings that name that place.
#include <cstdarg>
#include <cstdio>

#include "machine/state.h"

namespace opcov::aicore {
namespace {

constexpr size_t kMostFindings = 20;
constexpr uint64_t kStepsOfACall = 40;

std::string FormatList(const char* format, va_list arguments) {
  char text[512];
  std::vsnprintf(text, sizeof text, format, arguments);
  return text;
}

// Calls visit(depth, offset) for the frames in the kernel, as far as the start of a thread.
template <typename Visitor>
void WalkFrames(const void* frame, uintptr_t pc, Visitor visit) {
  const Image& image = execution->setting.image;
  Range stack = core->stack;
  if (core->threadBase) stack.end = reinterpret_cast<uintptr_t>(core->threadBase);
  size_t depth = 0;
  const auto add = [&](uintptr_t address) {
    if (image.all.Holds(reinterpret_cast<void*>(address))) visit(depth++, address - image.base);
  };
  add(pc);
  // On x86_64 and aarch64 alike, a frame starts with the caller's frame and the return address.
  for (auto* link = static_cast<const uintptr_t*>(frame);
       depth < Site().frames.size() && stack.Holds(link) && stack.Holds(link + 2);) {
    add(link[1] - 1);
    const auto* caller = reinterpret_cast<const uintptr_t*>(link[0]);
    if (caller <= link) break;
    link = caller;
  }
}

Stamp Place() {
  return core->callDepth ? core->call : StampHere("", Pipe::kS, __builtin_frame_address(0));
}

}  // namespace

#define OPCOV_FORMAT_INTO(text)         \
  va_list arguments;                    \
  va_start(arguments, format);          \
  text = FormatList(format, arguments); \
  va_end(arguments)

size_t Sites::Hash::operator()(const Site& site) const {
  size_t hash = reinterpret_cast<size_t>(site.call);
  for (uint32_t frame : site.frames) hash = hash * 31 + frame;
  return hash;
}

uint16_t Sites::Number(const Site& site) {
  if (const auto known = numbers_.find(site); known != numbers_.end()) return known->second;
  if (sites_.size() > UINT16_MAX) return UINT16_MAX;
  sites_.push_back(site);
  return numbers_[site] = sites_.size() - 1;
}

Stamp StampHere(const char* call, Pipe pipe, const void* frame, uintptr_t pc) {
  Sites& sites = execution->setting.sites;
  uint64_t hash = reinterpret_cast<uint64_t>(call);
  WalkFrames(frame, pc, [&](size_t, uint32_t at) { hash = (hash + at) * 0x9E3779B97F4A7C15; });
  auto& [known, number] = sites.recent[hash >> 54];
  if (known != hash) {
    Site site{call};
    WalkFrames(frame, pc, [&](size_t depth, uint32_t at) { site.frames[depth] = at; });
    known = hash;
    number = sites.Number(site);
  }
  if (core->threads) return {core->threadTick, number, core->index, uint64_t(Pipe::kV)};
  return {core->tick, number, core->index, uint64_t(pipe)};
}

Call::Call(const char* name, Pipe pipe) {
  if (core->callDepth++ > 0) return;
  if (execution->unsettled) Settle();
  execution->steps += kStepsOfACall;
  // Scalar accesses share a tick, so that those of a loop merge into one run.
  if (pipe != Pipe::kS && !core->threads) ++core->tick;
  core->call = StampHere(name, pipe, __builtin_frame_address(0));
}

Call::~Call() {
  if (--core->callDepth == 0 && execution->unsettled) Settle();
}

RawPipe::RawPipe(Pipe pipe) : outer_(core->rawPipe) {
  core->rawPipe = pipe;
  ++core->tick;
}

RawPipe::~RawPipe() { core->rawPipe = outer_; }

VectorFunction::VectorFunction() { ++core->vectorFunctions; }

VectorFunction::~VectorFunction() {
  if (--core->vectorFunctions == 0) FinishRegisterStores();
}

void FinishRegisterStores() { core->storing.clear(); }

RegisterLoad::RegisterLoad(const char* name, const void* loaded) : Call(name, Pipe::kV) {
  core->loading = loaded;
}

RegisterLoad::~RegisterLoad() { core->loading = nullptr; }

RegisterStore::RegisterStore(const char* name, const void* stored) : Call(name, Pipe::kV) {
  if (core->vectorFunctions > 0) core->storing.emplace_back(core->tick, stored);
}

std::string Format(const char* format, ...) {
  OPCOV_FORMAT_INTO(std::string text);
  return text;
}

// Under `run --debug`, gdb_script.py stops here and reads the message.
extern "C" {
const char* opcovFinding;
[[gnu::noipa]] void opcovOnFinding() {}
}

void Record(Finding finding) {
  std::vector<Finding>& findings = execution->findings;
  const auto same = [&](const Finding& other) {
    return other.kind == finding.kind && other.place.site == finding.place.site;
  };
  if (findings.size() >= kMostFindings || std::any_of(findings.begin(), findings.end(), same))
    return;
  opcovFinding = finding.message.c_str();
  if (core != nullptr && !IsReplay()) opcovOnFinding();
  findings.push_back(std::move(finding));
}

void Report(Kind kind, const char* format, ...) {
  OPCOV_FORMAT_INTO(std::string text);
  Record({kind, std::move(text), Place()});
}

void Fail(Kind kind, const char* format, ...) {
  OPCOV_FORMAT_INTO(std::string text);
  Record({kind, std::move(text), Place()});
  Stop(End::kFault);
}

void Lack(const char* format, ...) {
  OPCOV_FORMAT_INTO(execution->lack.message);
  execution->lack.place = Place();
  Stop(End::kLacking);
}

const Launch& CurrentLaunch() { return execution->setting.launch; }

uint32_t BlockIndex() { return core->index; }

bool IsReplay() { return execution->first != nullptr; }

void* CoreStorage(size_t bytes, void (*construct)(void*)) {
  for (auto& [key, storage] : core->storage) {
    if (key == construct) return storage.get();
  }
  auto* storage = new std::max_align_t[bytes / sizeof(std::max_align_t) + 1];
  core->storage.emplace_back(construct, storage);
  construct(storage);
  return storage;
}

}  // namespace opcov::aicore
