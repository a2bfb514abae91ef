// For tests of an API's first phase, which checks and plans but reads no data.
#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include "aclnn/acl_meta.h"

// Owns an argument of an API, and passes for a pointer to it.
template <typename T>
class Desc {
 public:
  operator T*() const { return made_.get(); }

 protected:
  Desc(T* made, aclnnStatus (*destroy)(const T*)) : made_(made, destroy) {}

 private:
  std::shared_ptr<T> made_;
};

// A tensor with no memory.
struct TensorDesc : Desc<aclTensor> {
  using Lengths = std::vector<int64_t>;
  TensorDesc(const Lengths& shape, aclDataType type, aclFormat format = ACL_FORMAT_ND,
             const Lengths& strides = {}, int64_t offset = 0, const Lengths& storage = {});
};

struct ScalarDesc : Desc<aclScalar> {
  ScalarDesc(bool value) : ScalarDesc(&value, ACL_BOOL) {}
  ScalarDesc(int8_t value) : ScalarDesc(&value, ACL_INT8) {}
  ScalarDesc(uint8_t value) : ScalarDesc(&value, ACL_UINT8) {}
  ScalarDesc(int16_t value) : ScalarDesc(&value, ACL_INT16) {}
  ScalarDesc(uint16_t value) : ScalarDesc(&value, ACL_UINT16) {}
  ScalarDesc(int32_t value) : ScalarDesc(&value, ACL_INT32) {}
  ScalarDesc(uint32_t value) : ScalarDesc(&value, ACL_UINT32) {}
  ScalarDesc(int64_t value) : ScalarDesc(&value, ACL_INT64) {}
  ScalarDesc(uint64_t value) : ScalarDesc(&value, ACL_UINT64) {}
  ScalarDesc(double value) : ScalarDesc(&value, ACL_DOUBLE) {}
  // `type` is ACL_FLOAT or ACL_FLOAT16.
  ScalarDesc(float value, aclDataType type = ACL_FLOAT);

 private:
  ScalarDesc(void* value, aclDataType type)
      : Desc(aclCreateScalar(value, type), aclDestroyScalar) {}
};

struct IntArrayDesc : Desc<aclIntArray> {
  IntArrayDesc(const std::vector<int64_t>& items)
      : Desc(aclCreateIntArray(items.data(), items.size()), aclDestroyIntArray) {}
};

void Discard(aclOpExecutor* plan);

// As upstream's macro, which finds its helpers by the arguments' types.
template <typename... Each>
constexpr bool HasAclType(const std::tuple<Each...>*) {
  return !(std::is_fundamental_v<Each> && ...);
}

template <typename FirstPhase, typename Arguments>
struct ApiCall {
  static_assert(HasAclType(static_cast<Arguments*>(nullptr)));

  aclnnStatus TestGetWorkspaceSize(uint64_t* bytes) const {
    aclOpExecutor* plan = nullptr;
    const aclnnStatus status = std::apply(
        [&](const auto&... each) { return firstPhase(each..., bytes, &plan); }, arguments);
    Discard(plan);
    return status;
  }

  FirstPhase firstPhase;
  Arguments arguments;
};

template <typename FirstPhase, typename Arguments>
ApiCall(FirstPhase, Arguments) -> ApiCall<FirstPhase, Arguments>;

#define INPUT(...) std::make_tuple(__VA_ARGS__)
#define OUTPUT(...) std::make_tuple(__VA_ARGS__)
#define OP_API_UT(api, inputs, outputs) \
  (ApiCall{api##GetWorkspaceSize, std::tuple_cat(inputs, outputs)})
