// A chip as the toolkit describes it: groups of named text values.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "platform/soc_spec.h"

// Operators rely on the toolkit's headers for these.
using std::map;
using std::string;
using std::vector;

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  using Group = std::map<std::string, std::string>;

  // The values that every tiling asks for, parsed when their group is set.
  struct Digest {
    std::string family;
    uint32_t arch = static_cast<uint32_t>(NpuArch::DAV_RESV);
    uint32_t vectorCores = 0;
    uint32_t cubeCores = 0;
    uint64_t memory[static_cast<int>(LocalMemType::RESERVED) + 1] = {};
  };

  bool Init() { return true; }
  void SetPlatformRes(const std::string& label, const Group& values);
  bool GetPlatformRes(const std::string& label, Group& values) const;
  bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
  void SetPlatformResWithLock(const std::string& label, const Group& values) {
    SetPlatformRes(label, values);
  }
  template <typename... Rest>
  bool GetPlatformResWithLock(const std::string& label, Rest&&... rest) const {
    return GetPlatformRes(label, rest...);
  }

  // The number of cores of the kind that the kernel runs on.
  uint32_t GetCoreNum() const;
  void SetCoreNum(uint32_t cores);
  uint32_t GetCoreNumByType(const std::string& type) const;
  void SetCoreNumByCoreType(const std::string& type);
  void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const;

  // 0 when the value is missing.
  uint64_t Number(const std::string& label, const std::string& key) const;
  const Digest& GetDigest() const { return digest_; }

 private:
  std::map<std::string, Group> groups_;
  Digest digest_;
  uint32_t cores_ = 0;
};

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
    uint64_t l2_size = 0;
  } soc_info;
  struct {
    uint64_t l1_size = 0;
  } ai_core_spec;
  std::map<std::string, std::vector<std::string>> ai_core_intrinsic_dtype_map;
};

struct OptionalInfo {
  std::string soc_version;
};

// Options for compiling kernels, which no host code reads back.
struct OptionalInfos {
  bool Init() { return true; }
  void SetSocVersion(const std::string&) {}
};

// Each function returns 0 for success.
class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  static PlatformInfoManager& GeInstance() { return Instance(); }

  uint32_t InitializePlatformInfo() { return 0; }
  void SetOptionalCompilationInfo(const OptionalInfos&) {}
  void SetOptionalCompilationInfo(const OptionalInfo& options) { chosen_ = options; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& options);
  // `soc` is a chip's full name. Only the chip under test is known.
  uint32_t GetPlatformInfos(const std::string& soc, PlatFormInfos& info, OptionalInfos&);

  // Unit tests put a chip of their own here, and choose it by SetOptionalCompilationInfo.
  std::map<std::string, PlatformInfo> platform_info_map_;

 private:
  OptionalInfo chosen_;
};

}  // namespace fe

namespace opcov::host {

// The chosen entry of platforms.yaml.
fe::PlatFormInfos& CurrentPlatform();

}  // namespace opcov::host
