// Registries of the toolkit's bank of tuned tilings. ops-nn brings their headers. host has no
// bank: what is registered is dropped, and reading it back stops the tiling.
#include <functional>
#include <memory>

#include "exe_graph/runtime/tiling_context.h"
#include "graph/ascend_string.h"
#include "opcov/gaps.h"

namespace tuningtiling {

using ge::AscendString;
using Key = std::shared_ptr<void>;
using Convert = std::function<bool(const gert::TilingContext*, Key&, size_t&)>;
using Parse = std::function<bool(const Key&, size_t, AscendString&)>;
using Load = std::function<bool(Key&, size_t&, const AscendString&)>;

class TuningTilingDef;
using Constructor = std::shared_ptr<TuningTilingDef> (*)();

struct TuningTilingClassFactory {
  static void RegisterTilingData(const AscendString&, Constructor);
};
void TuningTilingClassFactory::RegisterTilingData(const AscendString&, Constructor) {}

struct OpBankKeyFuncRegistry {
  OpBankKeyFuncRegistry(const AscendString&, const Convert&);
  OpBankKeyFuncRegistry(const AscendString&, const Parse&, const Load&);
};
OpBankKeyFuncRegistry::OpBankKeyFuncRegistry(const AscendString&, const Convert&) {}
OpBankKeyFuncRegistry::OpBankKeyFuncRegistry(const AscendString&, const Parse&, const Load&) {}

struct OpBankKeyFuncRegistryV2 {
  OpBankKeyFuncRegistryV2(const AscendString&, const Convert&);
  OpBankKeyFuncRegistryV2(const AscendString&, const Parse&, const Load&);
  static void RegisteredOpFuncInfoV2();
};
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const AscendString&, const Convert&) {}
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const AscendString&, const Parse&, const Load&) {}
void OpBankKeyFuncRegistryV2::RegisteredOpFuncInfoV2() { opcov::host::Unsupported(__func__); }

struct OpBankKeyFuncInfoV2 {
  void GetBankKeyParseFuncV2() const;
};
void OpBankKeyFuncInfoV2::GetBankKeyParseFuncV2() const { opcov::host::Unsupported(__func__); }

}  // namespace tuningtiling
