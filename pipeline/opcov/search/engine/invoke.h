// Makes a candidate's call as a generated test would, but with no tensor data.
#pragma once

#include <cmath>
#include <new>
#include <vector>

#include "boundaries.h"
#include "call.h"
#include "cost.h"
#include "opcov/host.h"

namespace opcov::search {

// The call wanted more memory than a worker may have, which is no fault of the operator's.
constexpr aclnnStatus kOutOfMemory = -2;
// The call needed something that the host runtime lacks, so its status says nothing.
constexpr aclnnStatus kRuntimeGap = -3;

inline aclTensor* CreateTensor(const Argument& argument) {
  if (argument.null) return nullptr;
  const Shape& shape = argument.shape;
  int64_t strides[kMaxItems], step = 1, span = argument.offset + 1;
  bool dense = argument.offset == 0;
  for (int axis = shape.size - 1; axis >= 0; --axis) {
    strides[axis] = argument.strides.size > 0 ? argument.strides[axis] : step;
    dense = dense && strides[axis] == step;
    span += (shape[axis] - 1) * strides[axis];
    step *= std::max<int64_t>(shape[axis], 1);
  }
  const Shape spanned{argument.Count() == 0 ? argument.offset : span};
  const Shape& storage = argument.storage.size > 0 ? argument.storage : dense ? shape : spanned;
  alignas(512) static char address[512];
  return aclCreateTensor(shape.items, shape.size, static_cast<aclDataType>(argument.type), strides,
                         argument.offset, static_cast<aclFormat>(argument.format), storage.items,
                         storage.size, address);
}

// To the nearest 16-bit float with so many bits of fraction.
inline uint16_t Narrow(double value, int fraction) {
  const int bias = (1 << (14 - fraction)) - 1, infinite = (2 * bias + 1) << fraction;
  const uint16_t sign = std::signbit(value) << 15;
  if (std::isnan(value)) return infinite | 1 << (fraction - 1);
  if (value == 0) return sign;
  const int exponent = std::clamp(std::ilogb(value), 1 - bias, bias + 1);
  const double units = std::nearbyint(std::ldexp(std::abs(value), fraction - exponent));
  return sign |
         static_cast<int>(std::min<double>(((exponent + bias - 1) << fraction) + units, infinite));
}

inline aclScalar* CreateScalar(const Argument& argument) {
  if (argument.null) return nullptr;
  const auto type = static_cast<aclDataType>(argument.type);
  double doubles[] = {Real(argument.number.real), Real(argument.number.imaginary)};
  float floats[] = {static_cast<float>(doubles[0]), static_cast<float>(doubles[1])};
  int64_t whole = argument.number.whole;
  if (type == ACL_DOUBLE || type == ACL_COMPLEX128) return aclCreateScalar(doubles, type);
  if (type == ACL_FLOAT || type == ACL_COMPLEX64) return aclCreateScalar(floats, type);
  if (type == ACL_FLOAT16 || type == ACL_BF16) whole = Narrow(floats[0], type == ACL_BF16 ? 7 : 10);
  if (type == ACL_BOOL) whole = whole != 0;
  return aclCreateScalar(&whole, type);
}

// The objects of one call, which are destroyed with this.
class Arguments {
 public:
  explicit Arguments(const Candidate& candidate) {
    for (int place = 0; place < candidate.arguments.size; ++place) {
      const Argument& argument = candidate.arguments[place];
      const int members = candidate.Members(place);
      kinds_.Append(argument.null ? kInteger : argument.kind);
      passed_.Append(argument.null ? Passed{} : Create(argument, members));
      place += members;
    }
  }

  ~Arguments() {
    for (int index = 0; index < passed_.size; ++index) {
      const Passed& passed = passed_[index];
      if (kinds_[index] == kTensor) aclDestroyTensor(passed.tensor);
      if (kinds_[index] == kScalar) aclDestroyScalar(passed.scalar);
      if (kinds_[index] == kTensorList) aclDestroyTensorList(passed.tensors);
      if (kinds_[index] == kScalarList) aclDestroyScalarList(passed.scalars);
      if (kinds_[index] == kIntegers) aclDestroyIntArray(passed.integers);
      if (kinds_[index] == kReals) aclDestroyFloatArray(passed.reals);
      if (kinds_[index] == kFlags) aclDestroyBoolArray(passed.flags);
      if (kinds_[index] == kText) delete[] passed.text;
    }
  }

  const Passed* passed() const { return passed_.items; }

 private:
  template <typename T>
  static std::vector<T*> Members(const Argument& list, int count, T* (*create)(const Argument&)) {
    std::vector<T*> members;
    members.reserve(1);  // So that an empty list has an address too.
    for (const Argument* member = &list + 1; member <= &list + count; ++member) {
      for (int copy = 0; copy < member->copies; ++copy) members.push_back(create(*member));
    }
    return members;
  }

  static Passed Create(const Argument& argument, int count) {
    const Shape& items = argument.shape;
    switch (argument.kind) {
      case kTensor:
        return {.tensor = CreateTensor(argument)};
      case kScalar:
        return {.scalar = CreateScalar(argument)};
      case kTensorList: {
        const auto members = Members(argument, count, CreateTensor);
        return {.tensors = aclCreateTensorList(members.data(), members.size())};
      }
      case kScalarList: {
        const auto members = Members(argument, count, CreateScalar);
        return {.scalars = aclCreateScalarList(members.data(), members.size())};
      }
      case kIntegers:
        return {.integers = aclCreateIntArray(items.items, items.size)};
      case kReals: {
        float reals[kMaxItems];
        std::transform(items.begin(), items.end(), reals, Real);
        return {.reals = aclCreateFloatArray(reals, items.size)};
      }
      case kFlags: {
        bool flags[kMaxItems];
        std::copy(items.begin(), items.end(), flags);
        return {.flags = aclCreateBoolArray(flags, items.size)};
      }
      case kText: {
        char* text = new char[items.size + 1]();
        std::copy(items.begin(), items.end(), text);
        return {.text = text};
      }
      case kType:
        return {.type = static_cast<aclDataType>(argument.type)};
      case kReal:
        return {.real = Real(argument.number.real)};
      case kFlag:
        return {.flag = argument.number.whole != 0};
      default:
        return {.integer = argument.number.whole};
    }
  }

  List<Passed, kMaxArguments> passed_;
  List<Kind, kMaxArguments> kinds_;
};

// Returns the status of the first phase. The runtime's `failing`-th fallible call fails.
// A candidate whose second phase fails only plans from then on.
inline aclnnStatus CallApi(Candidate& candidate, int64_t failing = 0) {
  const Arguments arguments(candidate);
  const Phases& phases = kPhases[candidate.api];
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  opcovHostForgetLastPlan();
  opcovHostFailCall(failing);
  aclnnStatus status = kOutOfMemory;
  try {
    status =
        phases.plan(arguments.passed(), candidate.null_workspace_size ? nullptr : &workspace_size,
                    candidate.null_executor ? nullptr : &executor);
  } catch (const std::bad_alloc&) {
  }
  if (status == 0 && executor != nullptr) {
    // The runtime skips the kernels, and frees the executor.
    if (!candidate.launch) {
      aclDestroyAclOpExecutor(executor);
    } else if (phases.launch(nullptr, workspace_size, executor, nullptr) != 0) {
      candidate.launch = false;
    }
  }
  return status != 0 && opcovHostLastGap() != nullptr ? kRuntimeGap : status;
}

// What became of a call or a launch.
struct Answer {
  aclnnStatus status = 0;
  Decision decision;
  // Not 0 for a launch that a kernel can run, which alone has boundaries.
  uint64_t variant = 0;
};

inline Answer Invoke(const Space& space, Candidate& candidate) {
  if (!space.OfLaunches()) return {CallApi(candidate)};
  Answer answer;
  opcovHostForgetLastPlan();
  answer.status = PlanLaunch(space, candidate, answer.decision);
  const Bulk bulk = Measure(space, candidate);
  candidate.launch = bulk.elements <= space.run_elements && bulk.oddity == kOrdinary;
  const Decision& decision = answer.decision;
  if (answer.status == 0 && candidate.launch && decision.tiled && !decision.from_stand_in) {
    answer.variant = VariantOf(candidate, decision);
  }
  return answer;
}

}  // namespace opcov::search
