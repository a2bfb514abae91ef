// The executor collects launches in the first phase of a call and runs them in the second.
#pragma once

#include <iomanip>
#include <mutex>
#include <queue>
#include <thread>

#include "opdev/op_arg_def.h"
#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"

namespace opcov::host {

struct ExecutorState;

}  // namespace opcov::host

// It owns whatever it allocates. An allocation gives null when it fails.
// Nothing is inlined, or gcov would not count the caller's line.
struct aclOpExecutor : op::Object {
  aclOpExecutor();
  ~aclOpExecutor();

  aclTensor* AllocTensor(const op::Shape& shape, op::DataType type,
                         op::Format format = op::Format::FORMAT_ND);
  aclTensor* AllocTensor(const op::Shape& storageShape, const op::Shape& originalShape,
                         op::DataType type, op::Format storageFormat, op::Format originalFormat);
  aclTensor* AllocTensor(op::DataType type, op::Format storageFormat, op::Format originalFormat);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape,
                        const op::Shape& storageShape, const op::Strides& strides, int64_t offset);

  // Tiling and shape inference can read the values of these tensors.
  aclTensor* AllocHostTensor(const op::Shape& shape, op::DataType type,
                             op::Format format = op::Format::FORMAT_ND);
  aclTensor* AllocHostTensor(const op::Shape& storageShape, const op::Shape& originalShape,
                             op::DataType type, op::Format storageFormat,
                             op::Format originalFormat);
  template <typename T>
  __attribute__((noinline)) aclTensor* AllocHostTensor(const T* values, uint64_t count,
                                                       op::DataType type) {
    return HostTensorOf(values, opcov::host::kDataTypeOf<T>, count, type);
  }
  template <typename T>
  __attribute__((noinline)) const aclTensor* ConvertToTensor(const T* values, uint64_t count,
                                                             op::DataType type) {
    return HostTensorOf(values, opcov::host::kDataTypeOf<T>, count, type);
  }
  const aclTensor* ConvertToTensor(const aclIntArray* values, op::DataType type);
  const aclTensor* ConvertToTensor(const aclFloatArray* values, op::DataType type);
  const aclTensor* ConvertToTensor(const aclBoolArray* values, op::DataType type);
  const aclTensor* ConvertToTensor(const aclScalar* value, op::DataType type);

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t size);
  aclFloatArray* AllocFloatArray(const float* values, uint64_t size);
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t size);
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t size);
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t size);
  aclScalar* AllocScalar(const void* value, op::DataType type);
  aclScalar* AllocScalar(op::fp16_t value);
  template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, double>>>
  __attribute__((noinline)) aclScalar* AllocScalar(T value) {
    return AllocScalar(&value, opcov::host::kDataTypeOf<T>);
  }

  // Says that `inner` was pointed at the memory of the caller's `out`.
  void AddTensorRelation(const aclTensor* out, const aclTensor* inner);
  void AbandonCache(bool neverRepeat = false);
  uint64_t GetWorkspaceSize() const;
  uint64_t GetLinearWorkspaceSize() const;
  void SetWorkspaceOffsets(const op::FVector<uint64_t>& offsets);
  const op::FVector<uint64_t>& GetWorkspaceOffsets() const;

  std::unique_ptr<opcov::host::ExecutorState> state;

 private:
  aclTensor* HostTensorOf(const void* values, op::DataType from, uint64_t count, op::DataType type);
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* function);
  UniqueExecutor(const UniqueExecutor&) = delete;
  ~UniqueExecutor();

  aclOpExecutor* get() const { return executor_.get(); }
  aclOpExecutor* operator->() const { return executor_.get(); }
  // Hands the executor to the caller, and its plan to the cache.
  void ReleaseTo(aclOpExecutor** executor);

 private:
  std::unique_ptr<aclOpExecutor> executor_;
};

enum DSA_TASK_TYPE {
  DSARandomNormalTaskType,
  DSARandomTruncatedNormalTaskType,
  DSARandomUniformTaskType,
  DSAGenBitMaskTaskType
};

// Runs the operator's own shape inference, and gives the outputs their shapes.
aclnnStatus InferShape(uint32_t type, op::OpArgList& inputs, op::OpArgList& outputs,
                       op::OpArgList& attributes);
// Tiling runs here, while the launch is queued.
aclnnStatus CreatAiCoreKernelLauncher(const char* name, uint32_t type, aclOpExecutor* executor,
                                      op::OpArgContext* arguments);
void CreatDSAKernelLauncher(const char* name, uint32_t type, DSA_TASK_TYPE task,
                            aclOpExecutor* executor, op::OpArgContext* arguments);

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);
