// Linked with a *_def.cpp, this makes it a program that prints each OpDef as a line of JSON.
// op_def.py has the same fields.
#include <cmath>
#include <cstdio>

#include "register/op_def_registry.h"

namespace opcov::describe {

using Fields = std::vector<std::pair<std::string, std::string>>;

inline std::string Json(bool value) { return value ? "true" : "false"; }
inline std::string Json(int64_t value) { return std::to_string(value); }

inline std::string Json(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  char text[32];
  std::snprintf(text, sizeof text, "%.8e", value);  // Enough for a float.
  return text;
}

inline std::string Json(const std::string& value) {
  std::string text = "\"";
  for (unsigned char c : value) {
    char escaped[8];
    std::snprintf(escaped, sizeof escaped, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
    text += escaped;
  }
  return text + '"';
}

inline std::string Json(ge::DataType type) {
#define OPCOV_NAME(name, value, size) \
  if (type == ge::DT_##name) return "\"" #name "\"";
  OPCOV_DATA_TYPES(OPCOV_NAME)
#undef OPCOV_NAME
  return "\"UNDEFINED\"";
}

inline std::string Json(ge::Format format) {
#define OPCOV_NAME(name) \
  if (format == ge::FORMAT_##name) return "\"" #name "\"";
  OPCOV_FORMATS(OPCOV_NAME)
#undef OPCOV_NAME
  return "\"RESERVED\"";
}

inline std::string Json(const ops::OpParamDef& parameter);
inline std::string Json(const ops::OpAttrDef& attribute);
inline std::string Json(const ops::OpAICoreConfig& config);

template <typename Items, typename Item = typename Items::value_type>
std::string Json(const Items& items) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ",") + Json(item);
  return "[" + text + "]";
}

inline std::string Object(const Fields& fields) {
  std::string text;
  for (const auto& [key, value] : fields)
    text += (text.empty() ? "" : ",") + Json(key) + ":" + value;
  return "{" + text + "}";
}

template <typename Value>
std::string Json(const std::map<std::string, Value>& items) {
  Fields fields;
  for (const auto& [key, value] : items) fields.emplace_back(key, Json(value));
  return Object(fields);
}

inline std::string Json(const ops::OpParamDef& parameter) {
  static const std::string kPresence[] = {"ignore", "optional", "required", "dynamic", "virtual"};
  return Object({{"name", Json(parameter.name)},
                 {"presence", Json(kPresence[parameter.option])},
                 {"dtypes", Json(parameter.types)},
                 {"formats", Json(parameter.formats)},
                 {"any_dtype", Json(parameter.anyType)},
                 {"any_format", Json(parameter.anyFormat)},
                 {"dtype_follows", Json(parameter.typeFollows)},
                 {"value_dependent", Json(parameter.valueDependent)},
                 {"auto_contiguous", Json(parameter.autoContiguous)},
                 {"scalar", Json(parameter.scalar)},
                 {"scalar_list", Json(parameter.scalarList)},
                 {"shape_from_kernel", Json(parameter.shapeFromKernel)},
                 {"version", Json(int64_t{parameter.version})}});
}

inline std::string Json(const ops::OpAttrDef& attribute) {
  // In the order of AttrValue's alternatives.
  static const std::string kTypes[] = {"bool",        "int",          "float",    "float",
                                       "string",      "list_bool",    "list_int", "list_float",
                                       "list_string", "list_list_int"};
  const auto json = [](const auto& value) { return Json(value); };
  return Object({{"name", Json(attribute.name)},
                 {"type", Json(kTypes[attribute.value.index()])},
                 {"required", Json(attribute.required)},
                 {"default", std::visit(json, attribute.value)},
                 {"version", Json(int64_t{attribute.version})}});
}

inline std::string Json(const ops::OpAICoreConfig& config) {
  return Object({{"inputs", Json(config.inputs)},
                 {"outputs", Json(config.outputs)},
                 {"settings", Json(config.extended)}});
}

inline bool Print(const ops::OpDef& definition) {
  const std::string text = Object({{"type", Json(definition.opType)},
                                   {"inputs", Json(definition.inputs)},
                                   {"outputs", Json(definition.outputs)},
                                   {"attributes", Json(definition.attributes)},
                                   {"socs", Json(definition.aiCore.configs)}});
  return std::printf("\n[OpDef] %s\n", text.c_str()) > 0;
}

}  // namespace opcov::describe

// OP_ADD calls this one, and not the runtime's.
bool ops::OpDef::Register(bool) const { return opcov::describe::Print(*this); }

int main() {}
