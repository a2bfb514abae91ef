#include "platform/platform_info.h"

#include <sstream>

#include "acl/src/device.h"
#include "opcov/chip.h"

namespace fe {
namespace {

PlatformInfo InfoOf(const opcov::host::Chip& chip) {
  PlatformInfo info{{chip.family}, {chip.cube_cores, chip.l2}, {chip.l1}};
  PlatFormInfos::Group intrinsics;
  opcov::host::CurrentPlatform().GetPlatformRes("AICoreintrinsicDtypeMap", intrinsics);
  for (const auto& [name, types] : intrinsics) {
    std::istringstream list(types);
    for (std::string type; std::getline(list, type, ',');)
      info.ai_core_intrinsic_dtype_map[name].push_back(type);
  }
  return info;
}

}  // namespace

uint64_t PlatFormInfos::Number(const std::string& label, const std::string& key) const {
  std::string text;
  GetPlatformRes(label, key, text);
  return std::strtoull(text.c_str(), nullptr, 10);
}

void PlatFormInfos::SetPlatformRes(const std::string& label, const Group& values) {
  groups_[label] = values;
  std::string coreTypes;
  GetPlatformRes("SoCInfo", "core_type_list", coreTypes);
  const bool separate = coreTypes == "CubeCore,VectorCore";
  digest_ = {};
  GetPlatformRes("version", "Short_SoC_version", digest_.family);
  if (const uint64_t arch = Number("version", "NpuArch")) digest_.arch = arch;
  digest_.vectorCores = Number("SoCInfo", separate ? "vector_core_cnt" : "ai_core_cnt");
  digest_.cubeCores = Number("SoCInfo", separate ? "cube_core_cnt" : "ai_core_cnt");
  uint64_t* size = digest_.memory;
  for (const char* key : {"l0_a_size", "l0_b_size", "l0_c_size", "l1_size"}) {
    *size++ = Number("AICoreSpec", key);
  }
  *size++ = Number("SoCInfo", "l2_size");
  *size++ = Number("AICoreSpec", "ub_size");
  *size++ = Number("SoCInfo", "memory_size");
}

bool PlatFormInfos::GetPlatformRes(const std::string& label, Group& values) const {
  const auto group = groups_.find(label);
  if (group != groups_.end()) values = group->second;
  return group != groups_.end();
}

bool PlatFormInfos::GetPlatformRes(const std::string& label, const std::string& key,
                                   std::string& value) const {
  const auto group = groups_.find(label);
  if (group == groups_.end() || group->second.count(key) == 0) return false;
  value = group->second.at(key);
  return true;
}

uint32_t PlatFormInfos::GetCoreNum() const { return cores_; }
void PlatFormInfos::SetCoreNum(uint32_t cores) { cores_ = cores; }
void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
  cores_ = GetCoreNumByType(type);
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return Number("SoCInfo",
                type == "VectorCore" || type == "AIV" ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const {
  bytes = digest_.memory[static_cast<int>(memory)];
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  return opcov::host::Immortal<PlatformInfoManager>();
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info,
                                                               OptionalInfo& options) {
  const opcov::host::Chip& chip = opcov::host::CurrentChip();
  const auto found = platform_info_map_.find(chosen_.soc_version);
  const bool chosen = found != platform_info_map_.end();
  info = chosen ? found->second : InfoOf(chip);
  options = chosen ? chosen_ : OptionalInfo{chip.name};
  return 0;
}

uint32_t PlatformInfoManager::GetPlatformInfos(const std::string& soc, PlatFormInfos& info,
                                               OptionalInfos&) {
  if (soc != opcov::host::CurrentChip().name) return UINT32_MAX;
  info = opcov::host::CurrentPlatform();
  return 0;
}

}  // namespace fe

namespace opcov::host {
namespace {

fe::PlatFormInfos::Group IntrinsicsOf(const Chip& chip) {
  fe::PlatFormInfos::Group intrinsics;
  std::istringstream entries(chip.intrinsics);
  for (std::string name, types; std::getline(entries >> std::ws, name, '=') >> types;)
    intrinsics["Intrinsic_" + name] = types;
  return intrinsics;
}

fe::PlatFormInfos* DescribeChip(const Chip& chip) {
  using std::to_string;
  auto* platform = new fe::PlatFormInfos;
  platform->SetPlatformRes("version", {{"SoC_version", chip.name},
                                       {"Short_SoC_version", chip.family},
                                       {"NpuArch", to_string(chip.arch)}});
  platform->SetPlatformRes("SoCInfo", {{"core_type_list", chip.core_types},
                                       {"cube_vector_combine", chip.core_pairing},
                                       {"ai_core_cnt", to_string(chip.cube_cores)},
                                       {"cube_core_cnt", to_string(chip.cube_cores)},
                                       {"vector_core_cnt", to_string(chip.vector_cores)},
                                       {"l2_size", to_string(chip.l2)},
                                       {"memory_size", to_string(chip.memory)}});
  platform->SetPlatformRes("AICoreSpec", {{"ub_size", to_string(chip.unified_buffer)},
                                          {"l1_size", to_string(chip.l1)},
                                          {"l0_a_size", to_string(chip.l0a)},
                                          {"l0_b_size", to_string(chip.l0b)},
                                          {"l0_c_size", to_string(chip.l0c)},
                                          {"bt_size", to_string(chip.bias_table)},
                                          {"fb0_size", to_string(chip.fixpipe_buffer)},
                                          {"vector_reg_width", to_string(chip.vector_register)},
                                          {"cube_freq", to_string(chip.cube_megahertz)}});
  platform->SetPlatformRes("AICoreMemoryRates", {{"l2_rate", to_string(chip.l2_rate)},
                                                 {"ddr_rate", to_string(chip.memory_rate)}});
  platform->SetPlatformRes("AICoreintrinsicDtypeMap", IntrinsicsOf(chip));
  platform->SetCoreNum(platform->GetDigest().vectorCores);
  return platform;
}

}  // namespace

fe::PlatFormInfos& CurrentPlatform() {
  static fe::PlatFormInfos* platform = DescribeChip(CurrentChip());
  return *platform;
}

}  // namespace opcov::host
