// The slots with which every context begins. Unit tests clear one to take an input away.
#pragma once

#include <cstddef>
#include <cstdlib>

struct AsyncAnyValue {
  struct {
    const void* pointer;
  } data;
};

struct KernelRunContext {
  struct Slots {
    AsyncAnyValue* operator[](size_t index) const { return first + index; }

    AsyncAnyValue* first;
  };

  size_t input_size;
  Slots values;
};
