// ---- The form of a case ----

template <typename T>
using List = std::initializer_list<T>;

constexpr int kAclTypeOf[] = {ACL_FLOAT,      ACL_FLOAT16, ACL_BF16,   ACL_DOUBLE, ACL_COMPLEX64,
                              ACL_COMPLEX128, ACL_INT8,    ACL_INT16,  ACL_INT32,  ACL_INT64,
                              ACL_UINT8,      ACL_UINT16,  ACL_UINT32, ACL_UINT64, ACL_BOOL};

// A type that is not in the list occurs only in calls that need no data.
DType DTypeOf(int acl_type) {
  for (int type = 0; type <= kBool; ++type) {
    if (kAclTypeOf[type] == acl_type) return static_cast<DType>(type);
  }
  return kUint32;
}

enum Role { kNull, kInput, kOutput, kInout, kOnHost };

// The members of a list are arguments of their own, named `list[0]` and so on.
struct Argument {
  std::string name;
  Role role;
  int type;
  Shape shape;
  Pattern values = {};
  Shape strides = {};  // Empty for a contiguous tensor.
  int64_t offset = 0;
  int format = 2;      // ACL_FORMAT_ND
  Shape storage = {};  // Empty for just enough.
};

// `position` keeps two inputs with the same pattern and seed from being equal.
Tensor MakeTensor(const Argument& argument, uint64_t position) {
  Tensor tensor(DTypeOf(argument.type), argument.shape);
  const Pattern& pattern = argument.values;
  int64_t start = 0;
  for (const Value& value : pattern.first) {
    if (start < tensor.count) tensor.Set(start++, value);
  }
  if (pattern.fill) pattern.fill(pattern, tensor, start, pattern.seed * 64 + position);
  return tensor;
}

struct KnownFailure {
  const char* symptom;
  const char* reason;
};

enum Extent { kLaunch, kPlanOnly, kNoCall };

constexpr int kAnyRefusal = -1;
constexpr int kAnyStatus = -2;

// Each step either adds an argument or says more about the last one.
struct Test {
  Test& Input(const char* key, int type, List<int64_t> shape) {
    return Add(key, kInput, type, shape);
  }
  Test& Output(const char* key, int type, List<int64_t> shape) {
    return Add(key, kOutput, type, shape);
  }
  Test& InOut(const char* key, int type, List<int64_t> shape) {
    return Add(key, kInout, type, shape);
  }
  Test& Null(const char* key) { return Add(key, kNull, ACL_INT64, {}); }
  Test& Type(const char* key, int type) { return Add(key, kOnHost, type, {}); }
  Test& Scalar(const char* key, int type, Value value) { return Type(key, type).Constant(value); }
  Test& Int(const char* key, Value value) { return Scalar(key, ACL_INT64, value); }
  Test& Float(const char* key, double value) { return Scalar(key, ACL_DOUBLE, value); }
  Test& Bool(const char* key, bool value) { return Scalar(key, ACL_BOOL, value); }
  Test& Array(const char* key, int type, List<Value> values) {
    return Add(key, kOnHost, type, {static_cast<int64_t>(values.size())}).Values(values);
  }
  Test& Text(const char* key, const std::string& text) {
    Add(key, kOnHost, ACL_UINT8, {static_cast<int64_t>(text.size() + 1)});
    return Fill({FillCycle, {text.c_str(), text.c_str() + text.size() + 1}});
  }

  Test& Constant(Value value) { return Values({value}); }
  Test& Values(List<Value> values) { return Fill({FillCycle, values}); }
  Test& Repeat(List<Value> values) { return Values(values); }
  Test& Alternating(Value value) { return Values({value, Negated(value)}); }
  Test& Special() { return Fill({FillCycle, SpecialValues(DTypeOf(arguments.back().type))}); }
  Test& Ramp(Value from, Value step) { return Fill({FillRamp, {from, step}}); }
  Test& Random(double low, double high) { return Fill({FillUniform, {low, high}}); }
  Test& Normal(double mean, double deviation) { return Fill({FillNormal, {mean, deviation}}); }
  Test& Mixed(double smallest, double largest) { return Fill({FillMixed, {smallest, largest}}); }
  Test& Seed(uint64_t seed) { return Set(arguments.back().values.seed, seed); }
  Test& Step(double step) { return Set(arguments.back().values.step, step); }
  Test& First(List<Value> values) { return Set(arguments.back().values.first, values); }

  Test& Strides(List<int64_t> strides) { return Set(arguments.back().strides, strides); }
  Test& Offset(int64_t offset) { return Set(arguments.back().offset, offset); }
  Test& Storage(List<int64_t> shape) { return Set(arguments.back().storage, shape); }
  Test& InFormat(int format) { return Set(arguments.back().format, format); }

  Test& ComputedIn(int type) { return Set(computed_in, type); }
  Test& Returns(int code) { return Set(status, code); }
  Test& ReturnsAnything() { return Set(status, kAnyStatus); }
  Test& Refused() { return Set(status, kAnyRefusal); }
  Test& AsRecorded() { return Set(recorded, true); }
  Test& OutputsMayAlsoBe(List<Shape> shapes) { return Set(other_shapes, shapes); }
  Test& PlanOnly() { return Set(extent, kPlanOnly); }
  Test& NotCalled() { return Set(extent, kNoCall); }
  Test& Within(double atol, double rtol) { return Set(limits, Tolerance{kPlain, atol, rtol}); }
  Test& ThenRounded() { return Set(limits.rule, kRounded); }
  Test& WithinThreshold(double threshold) {
    return Set(limits, Tolerance{kAscendoptest, threshold});
  }
  Test& ExceptAShareOf(double fraction) { return Set(limits.fraction, fraction); }
  Test& Known(const char* symptom, const char* reason) {
    known.push_back({symptom, reason});
    return *this;
  }

  Test& Add(const char* key, Role role, int type, List<int64_t> shape) {
    arguments.push_back({key, role, type, shape});
    return *this;
  }
  Test& Fill(const Pattern& pattern) { return Set(arguments.back().values, pattern); }
  template <typename Member, typename Given>
  Test& Set(Member& member, Given value) {
    member = value;
    return *this;
  }

  const char* name;
  const char* api;
  std::vector<Argument> arguments = {};
  int computed_in = -1;   // The promoted type of the inputs, if it is not the output's.
  int status = 0;         // What the first phase must return.
  bool recorded = false;  // The operator was seen to return it, and no document says so.
  Extent extent = kLaunch;
  Tolerance limits = {};
  std::vector<KnownFailure> known = {};
  std::vector<Shape> other_shapes = {};
};

bool IsWritten(const Argument& argument) {
  return argument.role == kOutput || argument.role == kInout;
}

DType ComputingType(const Test& test) {
  for (const Argument& argument : test.arguments) {
    if (IsWritten(argument))
      return DTypeOf(test.computed_in < 0 ? argument.type : test.computed_in);
  }
  return kFloat32;
}

struct Suite {
  Test& Case(const char* name, const char* api) {
    tests.push_back({name, api});
    return tests.back();
  }

  std::vector<Test> tests;
};
