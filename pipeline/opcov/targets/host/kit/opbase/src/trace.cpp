// OPCOV_HOST_TRACE: one line of JSON for each first-phase call, with the record of each launch.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>

#include "acl/src/device.h"
#include "opbase/src/plan.h"
#include "opdev/data_type_utils.h"
#include "opdev/format_utils.h"

namespace opcov::host {
namespace {

std::string Hexadecimal(const std::vector<unsigned char>& bytes) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text;
  for (unsigned char byte : bytes) text.append({kDigits[byte >> 4], kDigits[byte & 15]});
  return text;
}

struct Json {
  using Field = std::pair<const char*, Json>;

  static Json Verbatim(std::string text) {
    Json json = nullptr;
    json.text = std::move(text);
    return json;
  }

  static Json Object(std::initializer_list<Field> fields) {
    std::string text;
    for (const auto& [name, value] : fields)
      text.append(text.empty() ? "\"" : ", \"").append(name).append("\": ").append(value.text);
    return Verbatim("{" + text + "}");
  }

  Json(std::nullptr_t) : text("null") {}
  Json(bool truth) : text(truth ? "true" : "false") {}
  Json(int64_t number) : text(std::to_string(number)) {}
  Json(uint64_t number) : text(std::to_string(number)) {}
  Json(uint32_t number) : text(std::to_string(number)) {}

  // It always has a point or an exponent. JSON has no infinity or NaN, so those become strings.
  Json(double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, std::isfinite(number) ? "%.17g" : "\"%f\"", number);
    text = digits;
    if (text.find_first_of(".e\"") == std::string::npos) text += ".0";
  }

  // Each byte outside printable ASCII is escaped by itself, so the text need not be UTF-8.
  Json(const std::string& string) : text("\"") {
    for (unsigned char byte : string) {
      char escaped[8];
      const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
      std::snprintf(escaped, sizeof escaped, plain ? "%c" : "\\u%04x", byte);
      text += escaped;
    }
    text += '"';
  }
  Json(const char* string) : Json(std::string(string)) {}

  template <typename Item>
  Json(const std::vector<Item>& items) : text("[") {
    for (const Item& item : items) text.append(text.size() > 1 ? ", " : "").append(Json(item).text);
    text += ']';
  }

  Json(const op::Shape& shape)
      : Json(std::vector<int64_t>(&shape[0], &shape[0] + shape.GetDimNum())) {}

  Json(const Operand& operand)
      : Json(Object({{"dtype", op::ToString(operand.layout.type).GetString()},
                     {"format", op::ToString(operand.tensor.GetStorageFormat()).GetString()},
                     {"origin_format", op::ToString(operand.tensor.GetOriginFormat()).GetString()},
                     {"shape", operand.tensor.GetOriginShape()},
                     {"storage_shape", operand.tensor.GetStorageShape()}})) {
    const op::Strides& strides = operand.layout.strides;
    if (operand.tensor.GetStride().GetDimNum() > 0) {
      Add("strides", std::vector<int64_t>(strides.begin(), strides.end()));
    }
    constexpr size_t kMostBytes = 1024;
    const auto* bytes = static_cast<const unsigned char*>(operand.tensor.GetAddr());
    const size_t size = operand.tensor.GetSize();
    if (!operand.IsOnHost() || bytes == nullptr || size > kMostBytes) return;
    Add("data", Verbatim('"' + Hexadecimal({bytes, bytes + size}) + '"'));
  }

  Json(const Parameter& parameter)
      : Json(parameter.isList            ? Json(parameter.tensors)
             : parameter.tensors.empty() ? Json(nullptr)
                                         : Json(parameter.tensors[0])) {}

  // To an object.
  void Add(const std::string& key, const Json& value) {
    text.insert(text.size() - 1, ", \"" + key + "\": " + value.text);
  }

  std::string text;
};

Json TilingJson(const Tiling& tiling) {
  return Json::Object({{"key", tiling.key},
                       {"blocks", tiling.blockDim},
                       {"workspaces", tiling.workspaceSizes},
                       {"data", Json::Verbatim('"' + Hexadecimal(tiling.data) + '"')},
                       {"stand_in", tiling.fromStandIn}});
}

int OpenTrace() {
  const char* path = Switch("OPCOV_HOST_TRACE");
  if (path == nullptr) return -1;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) Stop("cannot open OPCOV_HOST_TRACE '%s': %s", path, std::strerror(errno));
  return file;
}

}  // namespace

std::string ToJson(const Launch& launch) {
  std::vector<Json> attributes;
  for (const AttrValue& attribute : launch.attributes)
    attributes.push_back(std::visit([](const auto& value) { return Json(value); }, attribute));
  return Json::Object({{"type", launch.type},
                       {"chip", launch.chip->key},
                       {"route", RouteName(launch.route)},
                       {"generated_api", launch.fromGeneratedApi},
                       {"inputs", launch.inputs},
                       {"outputs", launch.outputs},
                       {"attributes", attributes},
                       {"tiling", launch.tiling ? TilingJson(*launch.tiling) : nullptr}})
      .text;
}

// One unbuffered write a line, so that threads do not mix and a crash loses nothing.
void Trace(const char* api, const Plan* plan, bool cacheHit) {
  static const int file = OpenTrace();
  if (file < 0) return;
  const Plan none;
  const Plan& planned = plan != nullptr ? *plan : none;
  std::vector<Json> launches;
  for (const Step& step : planned.steps) launches.push_back(Json::Verbatim(ToJson(step.launch)));
  const Json call =
      Json::Object({{"version", 1u},
                    {"api", api},
                    {"accepted", plan != nullptr},
                    {"route", RouteName(planned.route)},
                    {"tiling_key", planned.tilingKey < 0 ? Json(nullptr) : planned.tilingKey},
                    {"cache_hit", cacheHit},
                    {"launches", launches}});
  const std::string line = call.text + "\n";
  if (write(file, line.data(), line.size()) < 0)
    Stop("cannot write to OPCOV_HOST_TRACE: %s", std::strerror(errno));
}

}  // namespace opcov::host
