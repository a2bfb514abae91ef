// Takes an operator's kernel rows through shape inference, tiling and the kernel, with no API.
// goldens/server.py describes each launch, and words its verdict.
// usage: test_aclnn_rows FIRST_ROW [COUNTER_LOG CPU_SECONDS]
#include <ctime>
#include <deque>
#include <sstream>

#include "acl/src/device.h"
#include "launcher/src/launcher.h"
#include "metadef/src/registry.h"
#include "opbase/src/vendors.h"
#include "opdev/format_utils.h"
#include "opdev/shape_utils.h"
#include "rows/src/counter_log.h"

namespace opcov::host {
namespace {

// Words with spaces between them. A list or a string starts with its length.
class Words {
 public:
  explicit Words(const std::string& text) : stream_(text) {}

  std::string Word() {
    std::string word;
    stream_ >> word;
    return word;
  }

  template <typename T>
  T Next() {
    if constexpr (std::is_floating_point_v<T>) {
      return std::strtod(Word().c_str(), nullptr);
    } else if constexpr (std::is_integral_v<T>) {
      return std::strtoll(Word().c_str(), nullptr, 10);
    } else {
      T items;
      for (size_t left = Next<size_t>(); left > 0; --left)
        items.push_back(Next<typename T::value_type>());
      return items;
    }
  }

  op::Shape Shape() {
    op::Shape shape;
    for (int64_t size : Next<std::vector<int64_t>>()) shape.AppendDim(size);
    return shape;
  }

  AttrValue Attribute() {
    const std::string type = Word();
    if (type == "bool") return Next<bool>();
    if (type == "int") return Next<int64_t>();
    if (type == "float") return Next<float>();
    if (type == "string") return Next<std::string>();
    if (type == "list_bool") return Next<std::vector<bool>>();
    if (type == "list_int") return Next<std::vector<int64_t>>();
    if (type == "list_float") return Next<std::vector<float>>();
    if (type == "list_string") return Next<std::vector<std::string>>();
    return Next<std::vector<std::vector<int64_t>>>();
  }

 private:
  std::istringstream stream_;
};

std::string ToList(const op::Shape& shape) {
  std::string sizes;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
    sizes += (axis ? "," : "") + std::to_string(shape[axis]);
  return '[' + sizes + ']';
}

class Row {
 public:
  explicit Row(Words words) {
    // What was launched is remembered by the address of its type.
    static std::unordered_set<std::string> types;
    launch_.type = types.insert(words.Word()).first->c_str();
    launches_ = words.Next<bool>();
    const RegisteredOperator* known = FindOperator(launch_.type);
    for (size_t index = 0, count = words.Next<size_t>(); index < count; ++index) {
      const bool constant = words.Next<bool>();
      const bool onHost = constant || (known != nullptr && known->valueInputs.count(index) != 0);
      launch_.inputs.push_back(ReadParameter(words, onHost, nullptr));
    }
    for (size_t left = words.Next<size_t>(); left > 0; --left) {
      const int64_t input = words.Next<int64_t>();
      launch_.outputs.push_back(
          ReadParameter(words, false, input < 0 ? nullptr : &launch_.inputs[input]));
    }
    for (size_t left = words.Next<size_t>(); left > 0; --left)
      launch_.attributes.push_back(words.Attribute());
  }

  Row(const Row&) = delete;

  ~Row() {
    for (void* memory : device_) aclrtFree(memory);
  }

  // For each output, null or the shape of another size that shape inference gives it, as a list in
  // JSON. Empty if there is no such output, and nothing if shape inference refuses the row.
  std::optional<std::string> OtherShapes() const {
    std::optional<Launch> inferred = Inferred(false);
    if (!inferred) inferred = Inferred(true);
    if (!inferred) return std::nullopt;
    std::string shapes;
    bool anyOther = false;
    for (size_t output = 0; output < launch_.outputs.size(); ++output) {
      auto other = inferred->outputs[output].tensors.begin();
      for (const Operand& operand : launch_.outputs[output].tensors) {
        const op::Shape& found = (other++)->tensor.GetOriginShape();
        const bool known = std::all_of(&found[0], &found[0] + found.GetDimNum(),
                                       [](int64_t size) { return size >= 0; });
        // Rows often write a scalar as [1], or keep a reduced axis, so only the sizes must agree.
        const bool differs =
            known && found.GetShapeSize() != operand.tensor.GetOriginShape().GetShapeSize();
        shapes += (shapes.empty() ? "[" : ",") + (differs ? ToList(found) : "null");
        anyOther |= differs;
      }
    }
    return anyOther ? shapes + ']' : "";
  }

  // How far it got, or what is wrong.
  std::string Run() {
    const Outcome tiled = Tile(launch_);
    if (tiled != Outcome::kDone) return tiled == Outcome::kFailed ? "tiling" : "untiled";
    if (launch_.IsEmpty()) return "empty";
    if (!launches_ && CanStart(launch_)) return "tiled";
    Execute(launch_, nullptr);
    return aclrtSynchronizeStream(nullptr) == ACL_SUCCESS ? "launched" : "the launch failed";
  }

 private:
  Parameter ReadParameter(Words& words, bool onHost, const Parameter* overwritten) {
    Parameter parameter{{}, words.Next<bool>()};
    for (size_t index = 0, count = words.Next<size_t>(); index < count; ++index) {
      const auto type = static_cast<op::DataType>(words.Next<int>());
      const op::Format format = op::ToFormat(words.Word()), origin = op::ToFormat(words.Word());
      const op::Shape shape = words.Shape(), originShape = words.Shape();
      const int64_t values = words.Next<int64_t>();
      const size_t bytes = op::CalcShapeBytes(shape.GetShapeSize(), type);
      const bool host = onHost && values >= 0;
      void* memory = Reused(overwritten, index, bytes);
      if (memory == nullptr) memory = host ? OnHost(bytes, values) : OnDevice(bytes, values);
      Operand& operand = parameter.tensors.emplace_back(
          Operand::Dense(type, shape, memory, format, host ? gert::kOnHost : gert::kOnDeviceHbm));
      operand.tensor.MutableOriginShape() = originShape;
      operand.tensor.SetOriginFormat(origin);
    }
    return parameter;
  }

  static void* Reused(const Parameter* input, size_t index, size_t bytes) {
    if (input == nullptr || index >= input->tensors.size()) return nullptr;
    void* memory = input->tensors[index].First();
    return IsDeviceMemory(memory, bytes) ? memory : nullptr;
  }

  void* OnHost(size_t bytes, int64_t values) {
    void* memory = host_.emplace_back(bytes + 1).data();
    ReadDump(memory, bytes, values);
    return memory;
  }

  void* OnDevice(size_t bytes, int64_t values) {
    void* memory = nullptr;
    if (!launches_ || bytes == 0) return memory;
    if (aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS)
      Stop("no room for a tensor of %zu bytes", bytes);
    device_.push_back(memory);
    if (values >= 0) ReadDump(OpenDeviceMemory(memory, bytes, Access::kOverwrite), bytes, values);
    return memory;
  }

  // To ttk a scalar and [1] are the same, so a constant of that shape may be meant as either.
  std::optional<Launch> Inferred(bool scalarConstants) const {
    Launch inferred = launch_;
    ForEachOperand(inferred, [&](Operand& operand) {
      if (scalarConstants && operand.IsOnHost() && operand.tensor.GetOriginShape() == op::Shape{1})
        operand.tensor.MutableOriginShape() = operand.tensor.MutableStorageShape() = op::Shape();
    });
    if (InferShapes(NodeOf(inferred)) == Outcome::kFailed) return std::nullopt;
    return inferred;
  }

  Launch launch_{};
  bool launches_;
  std::vector<void*> device_;
  std::deque<std::vector<unsigned char>> host_;
};

// `answer` is "+" and a launch, or "=" and one that skips shape inference, or "-" if the row has
// its verdict already.
void RunRow(const std::string& answer, bool reshaped) {
  if (answer == "-") return;
  if (answer[0] != '+' && answer[0] != '=') Stop("%s", answer.c_str());
  Row row(Words(answer.substr(1)));
  ClearDump();
  const std::optional<std::string> others = reshaped || answer[0] == '=' ? "" : row.OtherShapes();
  if (others && !others->empty()) return RunRow(AskLauncher("reshape", *others), true);
  const std::string ending = others ? row.Run() : "shapes";
  std::fflush(stdout);
  AskLauncher("end", '"' + ending + '"');
}

}  // namespace
}  // namespace opcov::host

int main(int count, char** arguments) {
  using namespace opcov::host;
  if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) return 2;
  LoadVendorPackages();
  std::optional<CounterLog> counters;
  if (count > 3) counters.emplace(arguments[2]);
  for (int number = std::atoi(arguments[1]);; ++number) {
    const std::string answer = AskLauncher("row", std::to_string(number));
    if (answer.empty()) return 0;
    RunRow(answer, false);
    if (!counters) continue;
    counters->Write(number);
    if (std::clock() > std::atof(arguments[3]) * CLOCKS_PER_SEC) return 0;
  }
}
