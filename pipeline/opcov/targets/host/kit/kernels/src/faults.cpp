// OPCOV_HOST_FAULT, and the faults that any kernel can have.
#include <string_view>

#include "acl/src/device.h"
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

// Made from kernels/faults.yaml.
constexpr std::string_view kFaultNames[] = {
#include "faults.inc"
};

struct SeededFault {
  std::string_view name;
  Route route = Route::kNone;  // kNone stands for every route.
};

Route ParseRoute(std::string_view name) {
  for (Route route : {Route::kAiCore, Route::kCube, Route::kAiCpu}) {
    if (name == RouteName(route)) return route;
  }
  Stop("unknown route '%s' in OPCOV_HOST_FAULT. Choose from: aicore cube aicpu", name.data());
}

SeededFault ParseFault() {
  const char* setting = Switch("OPCOV_HOST_FAULT");
  if (setting == nullptr) return {};
  const std::string_view text = setting;
  const size_t at = text.find('@');
  std::string known;
  for (std::string_view name : kFaultNames) {
    if (name == text.substr(0, at)) {
      return {name, at == text.npos ? Route::kNone : ParseRoute(text.substr(at + 1))};
    }
    known.append(" ").append(name);
  }
  Stop("unknown OPCOV_HOST_FAULT '%s'. Choose from:%s", setting, known.c_str());
}

const SeededFault seededFault = ParseFault();

// Moves the element by at least 1 and at least half its size, beyond any sensible tolerance.
void SpoilElement(op::DataType type, unsigned char* element) {
  if (!op::IsFloatingType(type) && !op::IsComplexType(type)) {
    element[0] ^= 1;
    return;
  }
  Complex value;
  Load(type, element, 1, 1, &value);
  const double real = value.real();
  const double step = std::max(1.0, std::abs(value) / 2);
  value = std::isfinite(step + real) ? Complex(real - std::copysign(step, real), value.imag()) : 0;
  Store(&value, 1, type, element, 1);
}

// Makes every input that is smaller than the output repeat its first element.
void SpoilBroadcast(ModelCall& call) {
  for (View& input : call.inputs) {
    Layout& layout = input.layout;
    if (layout.shape.GetShapeSize() < call.output.layout.shape.GetShapeSize()) {
      std::fill(layout.strides.begin(), layout.strides.end(), 0);
    }
  }
}

}  // namespace

bool ModelCall::Has(const char* fault) const {
  return seededFault.name == fault &&
         (seededFault.route == Route::kNone || seededFault.route == launch.route);
}

void RunModel(const Model& model, ModelCall& call, bool makesResult) {
  if (!makesResult) return model.run(call);
  if (call.Has("wrong-broadcast")) SpoilBroadcast(call);
  model.run(call);
  const View& output = call.output;
  const int64_t size = ge::GetSizeByDataType(output.layout.type);
  const int64_t bytes = output.layout.shape.GetShapeSize() * size;
  if (call.Has("zeros")) std::memset(output.first, 0, bytes);
  if (call.Has("last-element")) SpoilElement(output.layout.type, output.first + bytes - size);
}

}  // namespace opcov::host
