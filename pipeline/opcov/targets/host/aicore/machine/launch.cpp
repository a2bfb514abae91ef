// One launch, from its regions to its report.
#include <link.h>

#include <mutex>

#include "machine/replays.h"

namespace opcov::aicore {
namespace {

// Steps with no progress before a loop counts as endless: about a second, and more for more data.
constexpr uint64_t kPatience = 300'000'000, kPatiencePerByte = 64;
constexpr size_t kMostWriters = 1 << 16;
const char* const kKindNames[] = {"launch", "bounds",        "alignment", "race",
                                  "sync",   "uninitialised", "unwritten"};

Image ImageOf(const void* function) {
  std::pair<const void*, Image> search{function, {}};
  const auto look = [](dl_phdr_info* library, size_t, void* data) -> int {
    auto& [wanted, image] = *static_cast<decltype(search)*>(data);
    image = {library->dlpi_name, library->dlpi_addr, {UINTPTR_MAX, 0}};
    uintptr_t readOnlyEnd = 0;
    for (int i = 0; i < library->dlpi_phnum; ++i) {
      const auto& segment = library->dlpi_phdr[i];
      const uintptr_t begin = image.base + segment.p_vaddr, end = begin + segment.p_memsz;
      if (segment.p_type == PT_GNU_RELRO) readOnlyEnd = end;
      if (segment.p_type != PT_LOAD) continue;
      image.all = {std::min(image.all.begin, begin), std::max(image.all.end, end)};
      if (segment.p_flags & PF_W) image.writable = {begin, end};
    }
    image.writable.begin = std::max(image.writable.begin, readOnlyEnd);
    return image.all.end != 0 && image.all.Holds(wanted);
  };
  dl_iterate_phdr(look, &search);
  return search.second;
}

std::vector<Area> AreasOf(const Launch& launch) {
  std::vector<Region> regions(launch.regions, launch.regions + launch.regionCount);
  std::stable_sort(regions.begin(), regions.end(),
                   [](const Region& a, const Region& b) { return a.begin < b.begin; });
  std::vector<Area> areas;
  for (const Region& region : regions) {
    if (region.begin == nullptr) continue;
    const size_t offset =
        areas.empty() ? 0 : static_cast<char*>(region.begin) - areas.back().Begin();
    if (areas.empty() || offset >= areas.back().region.bytes) {
      areas.push_back({region});
      continue;
    }
    Region& merged = areas.back().region;
    merged.bytes = std::max(merged.bytes, offset + region.bytes);
    merged.initialised |= region.initialised;
    if (region.role == Role::kOutput) merged.role = Role::kOutput;
  }
  return areas;
}

void FindUnwritten(Execution& pass) {
  const Launch& launch = pass.setting.launch;
  for (size_t i = 0; i < pass.setting.areas.size(); ++i) {
    const Region& region = pass.setting.areas[i].region;
    if (region.role != Role::kOutput || region.initialised || region.mayStayUnwritten) continue;
    size_t missing = 0, first = 0;
    Stamp neighbour{};
    pass.accesses[i].writes.Visit(0, region.bytes, [&](size_t begin, size_t end, Stamp write) {
      // The write that stops short of the gap is the best place to look.
      if (write && (missing == 0 || !neighbour)) neighbour = write;
      if (write) return;
      if (missing == 0) first = begin;
      missing += end - begin;
    });
    if (missing == 0) continue;
    if (launch.hasSpareRoom && launch.hasSpareRoom(launch.context, region.begin)) continue;
    const size_t size = region.elementBytes;
    pass.findings.push_back(
        {Kind::kUnwritten,
         Format("%zu of the %zu elements of %s are never written, from %s[%zu] on",
                (missing + size - 1) / size, region.bytes / size, region.name, region.name,
                first / size),
         neighbour});
  }
}

class Reporter {
 public:
  explicit Reporter(const Execution& pass) : pass_(pass) {}

  std::string Json() {
    std::string findings, writers;
    for (const Finding& finding : pass_.findings) Append(findings, Describe(finding));
    const Launch& launch = pass_.setting.launch;
    for (size_t i = 0; launch.listWriters && i < launch.regionCount; ++i) {
      const Region& region = launch.regions[i];
      if (region.role == Role::kOutput && region.bytes > 0)
        Append(writers, Quote(region.name) + ":[" + Writers(region) + "]");
    }
    const std::string lack = pass_.end == End::kLacking ? Describe(pass_.lack) : "null";
    std::string sites;
    for (uint16_t number : sites_)
      Append(sites, Format("\"%u\":", number) + Describe(pass_.setting.sites[number]));
    return "{\"library\":" + Quote(pass_.setting.image.path) + ",\"findings\":[" + findings +
           "],\"lack\":" + lack + ",\"writers\":{" + writers + "},\"sites\":{" + sites + "}}";
  }

 private:
  static void Append(std::string& list, const std::string& item) {
    if (!list.empty()) list += ',';
    list += item;
  }

  static std::string Quote(const std::string& text) {
    std::string quoted;
    for (unsigned char c : text)
      quoted += c < ' ' || c == '"' || c == '\\' ? Format("\\u%04x", c) : std::string(1, c);
    return '"' + quoted + '"';
  }

  static std::string Describe(const Site& site) {
    std::string frames;
    for (uint32_t frame : site.frames) {
      if (frame != 0) Append(frames, std::to_string(frame));
    }
    return "{\"call\":" + Quote(site.call) + ",\"frames\":[" + frames + "]}";
  }

  std::string Describe(Stamp stamp) {
    if (!stamp) return "null";
    sites_.insert(stamp.site);
    return Format("[%u,%u]", unsigned(stamp.site), unsigned(stamp.core));
  }

  std::string Describe(const Finding& finding) {
    return "{\"kind\":" + Quote(kKindNames[int(finding.kind)]) +
           ",\"message\":" + Quote(finding.message) + ",\"place\":" + Describe(finding.place) +
           ",\"other\":" + Describe(finding.other) + "}";
  }

  // The first byte of each run that one site wrote on one core.
  std::string Writers(const Region& region) {
    std::string runs;
    const std::vector<Area>& areas = pass_.setting.areas;
    size_t index = areas.size() - 1, count = 0;
    while (areas[index].Begin() > region.begin) --index;
    const size_t offset = static_cast<char*>(region.begin) - areas[index].Begin();
    Stamp last{};
    const auto add = [&](size_t begin, size_t, Stamp write) {
      if (bool(write) == bool(last) && write.site == last.site && write.core == last.core) return;
      last = write;
      if (++count > kMostWriters + 1) return;
      Append(runs, Format("[%zu,", begin - offset) +
                       Describe(count > kMostWriters ? Stamp{} : write) + "]");
    };
    pass_.accesses[index].writes.Visit(offset, offset + region.bytes, add);
    return runs;
  }

  const Execution& pass_;
  std::set<uint16_t> sites_;
};

void Run(Execution& pass) {
  const Launch& launch = pass.setting.launch;
  pass.patience = kPatience;
  for (const Area& area : pass.setting.areas) {
    if (area.region.role != Role::kWorkspace) pass.patience += kPatiencePerByte * area.region.bytes;
  }
  const std::vector<char> variables = VariablesOf(pass.setting.image);
  Execute(pass, AllBlocks(launch));
  if (pass.end != End::kFinished) return;
  for (Finding& finding : ConfirmDoubts(pass, variables))
    pass.findings.push_back(std::move(finding));
  FindUnwritten(pass);
}

}  // namespace
}  // namespace opcov::aicore

using namespace opcov::aicore;

void opcovRunKernel(const Launch* launch, Outcome* outcome) {
  static std::mutex mutex;
  static thread_local std::string report;
  const std::lock_guard lock(mutex);
  Setting setting{*launch, ImageOf(reinterpret_cast<void*>(launch->entry)), AreasOf(*launch)};
  Execution pass(setting);
  Run(pass);
  report = Reporter(pass).Json();
  *outcome = {pass.end == End::kFinished, uint32_t(pass.findings.size()), report.c_str()};
}
