#include "launch.h"

#include <deque>
#include <utility>

#include "crash.h"
#include "invoke.h"
#include "kernels/src/launch.h"
#include "metadef/src/registry.h"
#include "opcov/gaps.h"

namespace opcov::search {
namespace {

host::AttrValue AttributeOf(const std::string& type, const Argument& argument) {
  const Shape& items = argument.shape;
  const std::string text(items.begin(), items.end());
  if (type == "bool") return argument.number.whole != 0;
  if (type == "int") return argument.number.whole;
  if (type == "float") return static_cast<float>(Real(argument.number.real));
  if (type == "string") return text;
  if (type == "list_bool") return std::vector<bool>(items.begin(), items.end());
  if (type == "list_int") return std::vector<int64_t>(items.begin(), items.end());
  if (type == "list_string") return std::vector<std::string>(!text.empty(), text);
  if (type == "list_float") {
    std::vector<float> reals;
    for (int64_t bits : items) reals.push_back(Real(bits));
    return reals;
  }
  std::vector<std::vector<int64_t>> pairs;
  for (int at = 0; at + 1 < items.size; at += 2) pairs.push_back({items[at], items[at + 1]});
  return pairs;
}

op::Shape ToShape(const Shape& lengths) {
  op::Shape shape;
  for (int64_t length : lengths) shape.AppendDim(length);
  return shape;
}

class Record {
 public:
  Record(const Space& space, Candidate& candidate) : space_(space), candidate_(candidate) {
    launch_.type = space.op_defs[candidate.api].type.c_str();
    int last = -1;
    for (const Argument& argument : candidate.arguments) {
      const Parameter& parameter = space.Of(candidate, argument);
      if (!parameter.attribute.empty()) {
        launch_.attributes.push_back(AttributeOf(parameter.attribute, argument));
        continue;
      }
      auto& side = parameter.output ? launch_.outputs : launch_.inputs;
      if (std::exchange(last, argument.parameter) != argument.parameter) side.emplace_back();
      if (argument.kind == kTensorList) {
        side.back().isList = true;
      } else if (!argument.null) {
        side.back().tensors.insert(side.back().tensors.end(), argument.copies, OperandOf(argument));
      }
    }
  }

  int Plan(Decision& decision) {
    if (candidate_.conforms) {
      if (const int status = Infer(decision)) return status;
    }
    if (!space_.op_defs[candidate_.api].tiling) return candidate_.conforms ? 0 : kOutsideSpace;
    Crash::guessing = !decision.inferred;
    const host::Outcome outcome = host::Tile(launch_);
    if (outcome == host::Outcome::kFailed) return kRefusedByTiling;
    if (outcome == host::Outcome::kNotRegistered) return kRuntimeGap;
    const host::Tiling& tiling = *launch_.tiling;
    decision.tiled = true;
    decision.from_stand_in = tiling.fromStandIn;
    decision.key = tiling.key;
    decision.blocks = tiling.blockDim;
    decision.words.resize((tiling.data.size() + 3) / 4);
    std::copy(tiling.data.begin(), tiling.data.end(),
              reinterpret_cast<unsigned char*>(decision.words.data()));
    return candidate_.conforms ? 0 : kOutsideSpace;
  }

 private:
  host::Operand OperandOf(const Argument& argument) {
    const auto type = static_cast<op::DataType>(argument.type);
    const auto format = static_cast<op::Format>(argument.format);
    if (argument.kind == kTensor) {
      return host::Operand::Dense(type, ToShape(argument.shape), nullptr, format);
    }
    // No room is spare, so that the sanitizers see a read past the values.
    std::vector<char>& bytes = constants_.emplace_back();
    bytes.reserve(std::max<size_t>(argument.shape.size * ge::GetSizeByDataType(type), 1));
    Argument element;
    element.type = argument.type;
    for (int64_t item : argument.shape) {
      element.number = {item, Bits(item), 0};
      const aclScalar* scalar = CreateScalar(element);
      const auto* first = static_cast<const char*>(scalar->GetData());
      bytes.insert(bytes.end(), first, first + scalar->Size());
      aclDestroyScalar(scalar);
    }
    return host::Operand::Dense(type, ToShape(argument.ConstantShape()), bytes.data(), format,
                                gert::kOnHost);
  }

  int Infer(Decision& decision) {
    if (!space_.op_defs[candidate_.api].shapes) return 0;
    std::vector<gert::Tensor*> outputs;
    for (host::Parameter& output : launch_.outputs) {
      for (host::Operand& operand : output.tensors) outputs.push_back(&operand.tensor);
    }
    const auto infer = [&] {
      return host::InferShapes(host::NodeOf(launch_)) != host::Outcome::kFailed;
    };
    // As in the toolkit, they have no shape yet, and some functions only append to it.
    for (gert::Tensor* output : outputs) output->MutableOriginShape() = op::Shape();
    if (!infer()) return kRefusedByShapes;
    // An output with no axes is a scalar only if the function has set it.
    const auto is_blank = [](auto* output) { return output->GetOriginShape().GetDimNum() == 0; };
    if (std::any_of(outputs.begin(), outputs.end(), is_blank)) {
      for (gert::Tensor* output : outputs) {
        output->MutableOriginShape() = is_blank(output) ? op::Shape{-2} : op::Shape();
      }
      if (!infer()) return kRefusedByShapes;
    }
    decision.inferred = true;
    List<Argument, kMaxArguments> arguments;
    auto tensor = outputs.begin();
    for (Argument argument : candidate_.arguments) {
      if (argument.kind != kTensor || argument.null || !space_.Of(candidate_, argument).output) {
        if (arguments.size == kMaxArguments) return kOutsideSpace;
        arguments.Append(argument);
        continue;
      }
      const Shape given = argument.shape;
      const int copies = std::exchange(argument.copies, 1);
      for (int copy = 0; copy < copies; ++copy) {
        gert::Tensor& output = **tensor++;
        if (!Read(output.GetOriginShape(), argument.shape)) return kOutsideSpace;
        if (std::any_of(argument.shape.begin(), argument.shape.end(), IsUnknown)) {
          decision.inferred = false;
          argument.shape = given;
          output.MutableOriginShape() = output.MutableStorageShape() = ToShape(given);
        }
        if (argument.Extent() > space_.max_elements) return kOutsideSpace;
        if (copy > 0 && arguments.end()[-1].shape == argument.shape) {
          ++arguments.end()[-1].copies;
        } else if (arguments.size == kMaxArguments) {
          return kOutsideSpace;
        } else {
          arguments.Append(argument);
        }
      }
    }
    candidate_.arguments = arguments;
    return 0;
  }

  static bool IsUnknown(int64_t length) { return length < 0; }

  // Only -1 and -2 stand for what is not known. Any other negative length is nonsense.
  bool Read(const op::Shape& shape, Shape& lengths) const {
    if (shape.GetDimNum() > static_cast<size_t>(space_.max_rank)) return false;
    lengths.size = 0;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) lengths.Append(shape[axis]);
    return std::all_of(lengths.begin(), lengths.end(), [](int64_t one) { return one >= -2; });
  }

  const Space& space_;
  Candidate& candidate_;
  host::Launch launch_{};
  std::deque<std::vector<char>> constants_;
};

}  // namespace

Registered FindRegistered(const std::string& type) {
  const host::RegisteredOperator* known = host::FindOperator(type);
  if (known == nullptr) return {};
  return {known->functions.infer_shape != nullptr,
          known->functions.tiling != nullptr,
          {known->valueInputs.begin(), known->valueInputs.end()}};
}

int PlanLaunch(const Space& space, Candidate& candidate, Decision& decision) {
  decision = {};
  Crash::guessing = false;
  try {
    return Record(space, candidate).Plan(decision);
  } catch (const host::NotModelled&) {
    return kRuntimeGap;
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  }
}

}  // namespace opcov::search
