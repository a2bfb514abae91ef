// The engine reads and writes JSON. A struct names its fields once, with OPCOV_JSON_FIELDS.
#pragma once

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "list.h"

// Each field's key is its own name. A key that is left out keeps the field's default.
#define OPCOV_JSON_FIELDS(...)                                \
  static constexpr std::string_view kJsonKeys = #__VA_ARGS__; \
  auto JsonFields() { return std::tie(__VA_ARGS__); }         \
  auto JsonFields() const { return std::tie(__VA_ARGS__); }

namespace opcov::search {

[[noreturn]] inline void GiveUp(const std::string& cause) {
  std::fprintf(stderr, "[ERROR] %s\n", cause.c_str());
  std::_Exit(2);
}

// Calls `visit` with the key and the value of each field.
template <typename Record, typename Visit>
void ForEachField(Record& record, Visit visit) {
  std::string_view keys = Record::kJsonKeys;
  const auto next = [&](auto& field) {
    const std::string_view key = keys.substr(0, keys.find(','));
    keys.remove_prefix(std::min(key.size() + 2, keys.size()));
    visit(key, field);
  };
  std::apply([&](auto&... fields) { (next(fields), ...); }, record.JsonFields());
}

// An enum is written as a name. `NamesOf(Enum)` lists them, in the order of the values.
class JsonReader {
 public:
  explicit JsonReader(const std::string& text) : at_(text.c_str()), end_(at_ + text.size()) {}

  template <typename T>
  void Read(T& value) {
    SkipSpace();
    if constexpr (std::is_same_v<T, bool>) {
      value = Take("true");
      if (!value) Expect("false");
    } else if constexpr (std::is_integral_v<T>) {
      const auto [end, error] = std::from_chars(at_, end_, value);
      if (error != std::errc()) Refuse("expected an integer in its field's range");
      at_ = end;
    } else if constexpr (std::is_floating_point_v<T>) {
      char* end;
      value = std::strtod(at_, &end);
      if (end == at_) Refuse("expected a number");
      at_ = end;
    } else if constexpr (std::is_enum_v<T>) {
      const auto& names = NamesOf(value);
      const std::string name = Text();
      const auto found = std::find(std::begin(names), std::end(names), name);
      if (found == std::end(names)) Refuse("unknown name " + name);
      value = static_cast<T>(found - std::begin(names));
    } else {
      Each("{", "}", [&] { ReadField(value); });
    }
  }

  void Read(std::string& text) { text = Text(); }

  template <typename T>
  void Read(std::vector<T>& items) {
    Each("[", "]", [&] { Read(items.emplace_back()); });
  }

  template <typename T, int kCapacity>
  void Read(List<T, kCapacity>& items) {
    Each("[", "]", [&] {
      if (items.size == kCapacity) Refuse("too many items");
      items.Append(T{});
      Read(items[items.size - 1]);
    });
  }

 private:
  template <typename Record>
  void ReadField(Record& record) {
    const std::string wanted = Text();
    Expect(":");
    bool known = false;
    ForEachField(record, [&](std::string_view key, auto& field) {
      if (key != wanted) return;
      known = true;
      Read(field);
    });
    if (!known) Refuse("unknown key " + wanted);
  }

  template <typename ReadItem>
  void Each(std::string_view open, std::string_view close, ReadItem read_item) {
    Expect(open);
    if (Take(close)) return;
    do read_item();
    while (Take(","));
    Expect(close);
  }

  // Python escapes only quotes, backslashes and control characters, and no path has the last.
  std::string Text() {
    Expect("\"");
    std::string text;
    for (; at_ < end_ && *at_ != '"'; ++at_) {
      if (*at_ == '\\' && *++at_ != '\\' && *at_ != '"') Refuse("unknown escape");
      text += *at_;
    }
    Expect("\"");
    return text;
  }

  void SkipSpace() {
    while (*at_ == ' ' || *at_ == '\n') ++at_;
  }

  bool Take(std::string_view token) {
    SkipSpace();
    if (std::string_view(at_, end_ - at_).substr(0, token.size()) != token) return false;
    at_ += token.size();
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Refuse("expected " + std::string(token));
  }

  [[noreturn]] void Refuse(const std::string& why) const {
    GiveUp("Bad input: " + why + ", before: " + std::string(at_, std::min(end_ - at_, 40L)));
  }

  const char* at_;
  const char* end_;
};

// True for the structs that come in thousands, and whose fields mostly keep their defaults.
template <typename Record>
constexpr bool kOmitsDefaults = false;

template <typename T>
std::string ToJson(const T& value);

class JsonWriter {
 public:
  const std::string& text() const { return text_; }

  template <typename T>
  void Write(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      text_ += value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
      text_ += std::to_string(value);
    } else if constexpr (std::is_enum_v<T>) {
      Quote(NamesOf(value)[value]);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      Quote(value);
    } else {
      WriteFields(value);
    }
  }

  template <typename T, int kCapacity>
  void Write(const List<T, kCapacity>& items) {
    WriteAll(items);
  }

  template <typename T>
  void Write(const std::vector<T>& items) {
    WriteAll(items);
  }

 private:
  template <typename Items>
  void WriteAll(const Items& items) {
    text_ += '[';
    for (const auto& item : items) {
      if (text_.back() != '[') text_ += ',';
      Write(item);
    }
    text_ += ']';
  }

  template <typename Record>
  void WriteFields(const Record& record) {
    text_ += '{';
    size_t index = 0;
    ForEachField(record, [&](std::string_view key, const auto& field) {
      const size_t before = text_.size();
      if (text_.back() != '{') text_ += ',';
      text_.append("\"").append(key).append("\":");
      const size_t value = text_.size();
      Write(field);
      if constexpr (kOmitsDefaults<Record>) {
        if (std::string_view(text_).substr(value) == Defaults<Record>()[index++])
          text_.resize(before);
      }
    });
    text_ += '}';
  }

  // The text of each field's default.
  template <typename Record>
  static const std::vector<std::string>& Defaults() {
    static const auto texts = [] {
      std::vector<std::string> all;
      const Record record{};
      ForEachField(record,
                   [&](std::string_view, const auto& field) { all.push_back(ToJson(field)); });
      return all;
    }();
    return texts;
  }

  // An operator's message may hold any bytes; only printable ASCII is passed on.
  void Quote(std::string_view text) {
    text_ += '"';
    for (char letter : text) {
      if (letter == '"' || letter == '\\') text_ += '\\';
      text_ += letter >= ' ' && letter <= '~' ? letter : ' ';
    }
    text_ += '"';
  }

  std::string text_;
};

template <typename T>
T FromJson(const std::string& text) {
  T value;
  JsonReader(text).Read(value);
  return value;
}

template <typename T>
std::string ToJson(const T& value) {
  JsonWriter writer;
  writer.Write(value);
  return writer.text();
}

}  // namespace opcov::search
