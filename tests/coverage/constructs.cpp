// The constructs on which coverage tools disagree with gcov's summary.
#include <stdexcept>

template <typename T>
T Clamp(T value) {
  auto negative = [](T v) { return v < 0; };
  if (negative(value)) return 0;
  return value;
}

// clang-format off
#define SIGN(name, type) int name(type v) { return v < 0 ? -1 : 1; }
SIGN(OfInt, int) SIGN(OfLong, long)
    // clang-format on

    struct Guard {
  explicit Guard(int* counter) : counter(counter) {}
  virtual ~Guard() {
    if (counter != nullptr) ++*counter;
  }
  int* counter;
};

int Risky(int value) {
  if (value > 2) throw std::runtime_error("large");
  return value;
}

int initialised = Risky(1) > 0 ? 1 : 2;

int Unused(int value) { return value > 3 && value < 9 ? Risky(value) : 0; }

int main(int count, char**) {
  int total = 0;
  for (int i = 0; i < 4 + count; ++i) total += i % 2 ? OfInt(i) : OfLong(-i);
  for (int i = 0; i < 3 + count; ++i) {
    try {
      Guard guard(&total);
      switch (Risky(i)) {
        case 0:
          total += Clamp(i);
          break;
        case 7:
          total += Clamp(0.5 * i);
          break;
        default:
          continue;
      }
    } catch (const std::logic_error&) {
      return 1;
    } catch (...) {
      total = 0;
    }
  }
  return total;
}
