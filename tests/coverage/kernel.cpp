// A line that counts says in which of the variants (f)loat and (i)nt it runs, or `-` for none.
// A decision adds the outcomes that it takes in float.
#include "kernel_parts.h"

#define __aicore__
#define __VEC_SCOPE__
#define ASCEND_IS_AIC constexpr(false)
#define ASCENDC_ASSERT(...)
#define NOTHING(...)

constexpr int Twice(int n) { return 2 * n; }

template <typename T>
class Worker {
 public:
  __aicore__ inline T Run(int n) {
    T sum;
    sum = 0;  // fi
    ASCENDC_ASSERT(n > 0);
    NOTHING(n);  // fi
    if ASCEND_IS_AIC {
      return 0;
    }
    for (int i = 0; i < n; ++i) {  // fi true false
      if (i == 100) continue;      // fi false
      if (i > 50 ||                // fi false
          i < 0) {                 // fi
        break;
      }
      if (i >= 0 && n > 0) {  // fi true
        sum += i;             // fi
      }
      if (i == 1) {  // fi true false
        continue;
      }
    }
    while (n < 0) {  // fi false
      ++n;           // -
    }
    if constexpr (T(1) / 2 > 0) {
      sum += 1;  // f
    } else {
      NOTHING(n);  // i
      sum += 2;    // i
    }
    if (T(1) / 2 > 0) {  // fi true
      sum += 3;          // f
    } else if (n > 9) {  // i
      sum += 4;          // -
    }
#if IS_FLOAT
    sum += 5;  // f
#else
    NOTHING(n);  // i
    sum += 6;    // i
#endif
#if defined(__CCE_AICORE__) && __CCE_AICORE__ == 200
#include "other_chip.h"
    sum += 7;
#elif !defined(ASCENDC_CPU_DEBUG)
    sum += 8;  // fi
#else
    sum += 9;
#endif
    const auto unused = [&] {  // fi
      sum += 10;               // -
    };
    const auto used = [&] {  // fi
      sum += 11;             // fi
    };
    __VEC_SCOPE__ {
      used();  // fi
    }
    Leave(n);                        // fi
    return sum + Inlined(Twice(n));  // fi
  }

  __aicore__ inline void Leave(int n) {
    for (;;) {
      if (--n == 1) {  // fi true false
        break;
      }
    }
    if (n == 0) {  // fi false
      return;      // -
    }
    if (n == 1) {  // fi true
      return;      // fi
    }
    Leave(n);  // -
  }

  __aicore__ inline void NeverInstantiated(int n) {
    if (n > 0) {  // -
      Run(n);     // -
    }
  }

  __attribute__((always_inline)) inline int Inlined(int n) {
    if (n > 99) {  // fi false
      return 0;    // -
    }
    return n;  // fi
  }
};

int main() {
  Worker<DTYPE_X>().Run(3);  // fi
}
