#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "base/registry/op_impl_space_registry_v2.h"

// Loads the library that lies beside the program.
static bool LoadOperators(std::string path) {
  path.replace(path.rfind('/') + 1, std::string::npos, "libophost_math_ut.so");
  const auto registry = std::make_shared<gert::OpImplSpaceRegistryV2>();
  gert::DefaultOpImplSpaceRegistryV2::GetInstance().SetSpaceRegistry(registry);
  const gert::OppSoDesc libraries({ge::AscendString(path.c_str())}, "sample");
  return registry->AddSoToRegistry(libraries) == ge::GRAPH_SUCCESS;
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return LoadOperators(argv[0]) ? RUN_ALL_TESTS() : 1;
}
