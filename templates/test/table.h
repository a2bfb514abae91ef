// ---- The form of a case ----

template <typename T>
using List = std::initializer_list<T>;

enum PatternKind {
  kUnset,
  kConstant,
  kRamp,
  kRandom,
  kNormal,
  kAlternating,
  kMixed,
  kSpecial,
  kLiteral,
  kRepeat,
};

struct Pattern {
  PatternKind kind = kUnset;
  List<Value> numbers = {};
  uint64_t seed = 0;
  double step = 0;
  List<Value> first = {};  // These come before the pattern starts.
};

enum Role { kNull, kInput, kOutput, kInout, kScalar, kAttribute };

struct Argument {
  const char* name;
  Role role;
  DType dtype = kInt64;
  List<int64_t> shape = {};
  Pattern values = {};
  List<int64_t> strides = {};  // Empty for a contiguous tensor.
  int64_t offset = 0;
  int format = 2;       // ACL_FORMAT_ND
  int64_t storage = 0;  // Its length in elements; 0 for just enough.
};

enum Rule {
  kBound,         // The reference's error bound, then one rounding of the output.
  kPlain,         // atol + rtol * |expected|
  kRounded,       // The same, then one rounding of the output.
  kAscendoptest,  // `atol` is relative from magnitude 1 up, and absolute for complex parts.
};

struct Tolerance {
  Rule rule = kBound;
  double atol = 0;
  double rtol = 0;
  double fraction = 0;  // The share of elements that may miss.
};

struct KnownFailure {
  const char* symptom;
  const char* reason;
};

enum Extent { kVerify, kPlanOnly, kNoCall };

constexpr int kAnyRefusal = -1;

struct Case {
  const char* name;
  const char* api;
  List<Argument> arguments;
  DType computed_in = kFloat32;  // The promoted type of the inputs, or else the output's.
  int status = 0;                // What the first phase must return.
  Extent extent = kVerify;
  Tolerance tolerance = {};
  List<KnownFailure> known = {};
};
