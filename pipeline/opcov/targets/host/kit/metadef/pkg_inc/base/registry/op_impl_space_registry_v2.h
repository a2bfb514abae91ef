// How a unit test loads a library of operators and finds their functions.
#pragma once

#include "register/op_impl_registry.h"

namespace gert {

enum class OppImplVersionTag { kOpp, kOppKernel };

struct OppSoDesc {
  OppSoDesc(const std::vector<ge::AscendString>& libraries, const ge::AscendString& /*package*/)
      : paths(libraries) {}

  std::vector<ge::AscendString> paths;
};

// Every instance sees all the libraries of the process.
struct OpImplSpaceRegistryV2 {
  ge::graphStatus AddSoToRegistry(const OppSoDesc& libraries);
  const OpImplKernelRegistry::OpImplFunctionsV2* GetOpImpl(const char* type) const;
};

class DefaultOpImplSpaceRegistryV2 {
 public:
  using Registry = std::shared_ptr<OpImplSpaceRegistryV2>;

  static DefaultOpImplSpaceRegistryV2& GetInstance();
  Registry GetSpaceRegistry(OppImplVersionTag = OppImplVersionTag::kOpp) const { return registry_; }
  ge::graphStatus SetSpaceRegistry(const Registry& registry,
                                   OppImplVersionTag = OppImplVersionTag::kOpp) {
    registry_ = registry;
    return ge::GRAPH_SUCCESS;
  }
  void ClearSpaceRegistry() { registry_.reset(); }

 private:
  Registry registry_;
};

}  // namespace gert
