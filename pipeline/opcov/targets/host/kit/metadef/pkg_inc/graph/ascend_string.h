#pragma once

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <string>

namespace ge {

// Its destructor must not be trivial: gcov counts the clean-up edges in the caller.
class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text);
  AscendString(const char* text, size_t length);
  ~AscendString() = default;

  const char* GetString() const;
  size_t GetLength() const;

  bool operator==(const AscendString& other) const;
  bool operator!=(const AscendString& other) const;
  bool operator<(const AscendString& other) const;

 private:
  std::shared_ptr<std::string> text_;
};

}  // namespace ge

template <>
struct std::hash<ge::AscendString> {
  size_t operator()(const ge::AscendString& text) const {
    return hash<string_view>()(text.GetString());
  }
};
