// The errors that say which parameter is wrong, what it is, and what it should be.
#pragma once

#define OPCOV_LOG_INVALID(property, subject, name, found, reason)                               \
  do {                                                                                          \
    OPCOV_TILING_LOG(kError, subject, "%s has the wrong " property ", %s: %s",                  \
                     Ops::Base::GetSafeStr(name), Ops::Base::GetSafeStr(found),                 \
                     Ops::Base::GetSafeStr(reason));                                            \
    const std::vector<const char*> opcovLabels = {"operator", "parameter", property, "reason"}; \
    Ops::Base::RecordFields(opcovLabels,                                                        \
                            {Ops::Base::GetSafeStr(subject), Ops::Base::GetSafeStr(name),       \
                             Ops::Base::GetSafeStr(found), Ops::Base::GetSafeStr(reason)});     \
  } while (false)

#define OP_LOGE_FOR_INVALID_DTYPE(...) OPCOV_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) OPCOV_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) OPCOV_LOG_INVALID("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) OPCOV_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) OPCOV_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) OPCOV_LOG_INVALID("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) OPCOV_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) OPCOV_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) OPCOV_LOG_INVALID("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) OPCOV_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) OPCOV_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) OPCOV_LOG_INVALID("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) OPCOV_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) OPCOV_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) OPCOV_LOG_INVALID("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) OPCOV_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) OPCOV_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) OPCOV_LOG_INVALID("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) OPCOV_LOG_INVALID("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) OPCOV_LOG_INVALID("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) OPCOV_LOG_INVALID("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) OPCOV_LOG_INVALID("counts", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) OPCOV_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) OPCOV_LOG_INVALID("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) OPCOV_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) OPCOV_LOG_INVALID("format", __VA_ARGS__)

#define OPCOV_LOG_INVALID_INPUT(property, subject, index, ...)     \
  do {                                                             \
    const std::string opcovInput = std::to_string(index);          \
    OPCOV_LOG_INVALID(property, subject, opcovInput, __VA_ARGS__); \
  } while (false)

#define OP_LOGE_FOR_INVALID_TENSORNUM(subject, name, count, wanted) \
  OPCOV_LOG_INVALID("count", subject, name, std::to_string(count), wanted)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) OPCOV_LOG_INVALID_INPUT("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) OPCOV_LOG_INVALID_INPUT("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(subject, name, reason) \
  OPCOV_LOG_INVALID("value", subject, name, "as given", reason)
#define OP_LOGE_FOR_INVALID_CONFIG(subject, file, ...) \
  OPCOV_LOG_INVALID("setting", subject, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON OP_LOGE_FOR_INVALID_CONFIG
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON OP_LOGE_FOR_INVALID_CONFIG
#define OP_LOGE_FOR_FILE_PATH(subject, file, reason) \
  OPCOV_LOG_INVALID("file", subject, "the operator", file, reason)
#define OP_LOGE_FOR_FILE_OPEN OP_LOGE_FOR_FILE_PATH
#define OP_LOGE_FOR_FILE_PARSE OP_LOGE_FOR_FILE_PATH
#define OP_LOGE_WITH_INVALID_INPUT(subject, name) \
  OP_LOGE(subject, "%s is missing", Ops::Base::GetSafeStr(name))
