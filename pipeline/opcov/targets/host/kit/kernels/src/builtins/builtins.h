// Operators that a toolkit has built in, for a checkout that calls them and does not hold them.
// They check their arguments and give the right shapes. Most of their kernels have no model.
#pragma once

#include <optional>

#include "metadef/src/op_host.h"
#include "opdev/op_executor.h"

// The checkout's own function is linked in its place, where there is one.
#define OPCOV_BUILT_IN __attribute__((weak))

namespace opcov::host {

using Numbers = std::vector<int64_t>;
using MaybeShape = std::optional<op::Shape>;

Numbers NumbersOf(const aclIntArray* array);
// Nothing unless the tensor holds integers on the host.
std::optional<Numbers> NumbersOf(const gert::Tensor& tensor);

// Each gives nothing for arguments that do not fit together.
std::optional<size_t> AxisOf(int64_t dim, size_t rank);
MaybeShape Reduced(const op::Shape& shape, const Numbers& dims, bool keepDims);
// `pads` holds a pair for each axis, or else all the first members and then all the second.
MaybeShape Padded(const op::Shape& shape, const Numbers& pads, bool inPairs, int sign);

// Queues a launch that is not tiled, and returns its output. Null in gives null out.
aclTensor* QueueBuiltIn(const char* type, std::initializer_list<op::OpArg> inputs,
                        aclTensor* output, aclOpExecutor* executor,
                        std::initializer_list<op::OpArg> attributes = {});
// Allocates an output in the format of `like`, or logs that the arguments of `type` give no shape.
aclTensor* AllocResult(const char* type, const MaybeShape& shape, const aclTensor* like,
                       aclOpExecutor* executor, std::optional<op::DataType> dtype = {});

// The shape inference of the modelled types, and of those whose own is not published.
Outcome InferBuiltInShapes(const Node& node);

}  // namespace opcov::host
