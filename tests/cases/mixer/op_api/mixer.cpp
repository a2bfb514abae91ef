// Prints the arguments that it gets. A launch fills the outputs, unless LAZY is set.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn_mixer.h"
#include "opdev/common_types.h"

namespace {

std::vector<const aclTensor*> outputs;

std::string Show(double number) { return std::to_string(number); }
std::string Show(const aclScalar* scalar) { return scalar ? Show(scalar->ToDouble()) : "null"; }

std::string Show(const aclTensor* tensor) {
  if (!tensor) return "null";
  aclDataType type;
  aclFormat format;
  aclGetDataType(tensor, &type);
  aclGetFormat(tensor, &format);
  return "type " + std::to_string(type) + " format " + std::to_string(format) + " size " +
         std::to_string(tensor->Size());
}

template <typename List>
std::string ShowAll(const List* list) {
  if (!list) return "null";
  std::string text;
  for (uint64_t place = 0; place < list->Size(); ++place) text += Show((*list)[place]) + ";";
  return "(" + text + ")";
}

aclnnStatus Launch() {
  for (const aclTensor* output : outputs) {
    void* address = nullptr;
    if (output && !getenv("LAZY") && aclGetRawTensorAddr(output, &address) == 0) {
      aclrtMemset(address, output->Size(), 1, output->Size());
    }
  }
  return 0;
}

}  // namespace

aclnnStatus aclnnMixGetWorkspaceSize(const aclTensorList* tensors, const aclTensor* bias,
                                     const aclIntArray* shape, const aclScalar* alpha,
                                     aclDataType dtype, int32_t offset, uint64_t seed, bool keep,
                                     float eps, aclTensor* values, const aclTensor* indices,
                                     uint64_t*, aclOpExecutor**) {
  std::printf("got %s %s %s %s %d %d %lu %d %g\n", ShowAll(tensors).c_str(), Show(bias).c_str(),
              ShowAll(shape).c_str(), Show(alpha).c_str(), dtype, offset, seed, keep, eps);
  outputs = {values, indices};
  if (!keep && values->Size() != 9) return 161002;
  return shape ? 0 : 161001;
}

aclnnStatus aclnnUnmixGetWorkspaceSize(const aclTensor*, const aclFloatArray* weights,
                                       const aclBoolArray* mask, const aclScalarList* scales,
                                       char* mode, aclTensorList* out, uint64_t*, aclOpExecutor**) {
  std::printf("got %s %s %s %s %s\n", ShowAll(weights).c_str(), ShowAll(mask).c_str(),
              ShowAll(scales).c_str(), mode, ShowAll(out).c_str());
  outputs = {(*out)[0]};
  return 0;
}

aclnnStatus aclnnMix(void*, uint64_t, aclOpExecutor*, aclrtStream) { return Launch(); }
aclnnStatus aclnnUnmix(void*, uint64_t, aclOpExecutor*, aclrtStream) { return Launch(); }
