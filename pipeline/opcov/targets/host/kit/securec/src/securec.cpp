#include "securec.h"

#include <algorithm>
#include <cerrno>

namespace {

constexpr size_t kLargestBuffer = 0x7FFFFFFF;
// Added to an error code when the destination has been cleared.
constexpr errno_t kAndReset = 128;

errno_t CheckBuffer(const void* to, size_t room) {
  if (room == 0 || room > kLargestBuffer) return ERANGE;
  return to == nullptr ? EINVAL : EOK;
}

}  // namespace

errno_t memmove_s(void* to, size_t room, const void* from, size_t count) {
  if (const errno_t error = CheckBuffer(to, room)) return error;
  if (from == nullptr || count > room) {
    std::memset(to, 0, room);
    return (from == nullptr ? EINVAL : ERANGE) | kAndReset;
  }
  std::memmove(to, from, count);
  return EOK;
}

errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
  return memmove_s(to, room, from, count);
}

errno_t memset_s(void* to, size_t room, int value, size_t count) {
  if (const errno_t error = CheckBuffer(to, room)) return error;
  std::memset(to, value, std::min(count, room));
  return count > room ? ERANGE | kAndReset : EOK;
}

errno_t strcpy_s(char* to, size_t room, const char* from) {
  return memmove_s(to, room, from, from != nullptr ? std::strlen(from) + 1 : 0);
}

errno_t strcat_s(char* to, size_t room, const char* from) {
  if (const errno_t error = CheckBuffer(to, room)) return error;
  const size_t used = strnlen(to, room);
  const errno_t error = strcpy_s(to + used, room - used, from);
  if (error != EOK) to[0] = '\0';
  return error;
}

int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list arguments) {
  if (CheckBuffer(to, room) != EOK) return -1;
  const size_t longest = std::min(room - 1, count);
  const int length = std::vsnprintf(to, longest + 1, format, arguments);
  return static_cast<size_t>(length) <= longest ? length : -1;
}

int snprintf_s(char* to, size_t room, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, room, count, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf_s(char* to, size_t room, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, room, room, format, arguments);
  va_end(arguments);
  return length;
}
