// The bounds-checked C functions that operators use.
#pragma once

// As the real one does. Only this spelling makes a plain abs(1.5f) take a float.
#include <stdlib.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using errno_t = int;
#define EOK 0

extern "C" {
errno_t memcpy_s(void* to, size_t room, const void* from, size_t count);
errno_t memmove_s(void* to, size_t room, const void* from, size_t count);
errno_t memset_s(void* to, size_t room, int value, size_t count);
errno_t strcpy_s(char* to, size_t room, const char* from);
errno_t strcat_s(char* to, size_t room, const char* from);

// Each returns the length, or -1 when the text did not fit.
int sprintf_s(char* to, size_t room, const char* format, ...);
int snprintf_s(char* to, size_t room, size_t count, const char* format, ...);
int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list arguments);
}
