#include <dlfcn.h>

// Templates, lambdas, markers and reserved names are where gcovr and gcov's summary disagree.
template <typename T>
T Clamp(T value) {
  auto negative = [](T v) { return v < 0 ? true : false; };
  if (negative(value)) return 0;
  return value;
}

static int __reserved(int value) {
  if (value == 77) return 1;  // GCOVR_EXCL_LINE
  return 0;
}

extern "C" int Classify(int value) {
  if (value == 1) {
    return 10;
  }
  if (value == 2) {
    return 20;
  }
  // LCOV_EXCL_START
  return Clamp(value) + static_cast<int>(Clamp(0.5 * value)) + __reserved(value);
  // LCOV_EXCL_STOP
}

extern "C" int Tile(int size, int cores) {
  void* tiling = dlopen("libcust_opmaster_rt2.0.so", RTLD_NOW);
  return reinterpret_cast<int (*)(int, int)>(dlsym(tiling, "Split"))(size, cores);
}
