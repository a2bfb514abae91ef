// ---- Verdicts ----

enum Tag { kPass, kFail, kXfail, kPlan, kUnverified };
const char* const kTags[] = {"[PASS]", "[FAIL]", "[XFAIL]", "[PLAN]", "[UNVERIFIED]"};

// A failure's detail starts with its symptom, which is what a declaration names.
struct Verdict {
  Tag tag;
  std::string detail;
};

bool IsAll(const Bytes& bytes, unsigned char value) {
  return bytes.empty() ||
         (bytes[0] == value && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

// Tells one wrong output from another, so that declaring the first does not excuse the second.
std::string Digest(const Bytes& bytes) {
  uint32_t hash = 0x811C9DC5;
  for (const unsigned char *byte = bytes.data(), *end = byte + bytes.size(); byte < end; ++byte) {
    hash = (hash ^ *byte) * 0x01000193;
  }
  char text[16];
  std::snprintf(text, sizeof text, "#%08x", hash);
  return text;
}

// One output after a launch.
struct Result {
  const Argument& argument;
  Tensor actual;
  bool untouched;
};

Verdict Judge(const Test& test, const Call& call, const Result& result) {
  const Tensor& actual = result.actual;
  const bool by_bound = test.limits.rule == kBound;
  Checker check(result.argument.name, actual, by_bound ? TaskTolerance(actual.dtype) : test.limits,
                by_bound);
  if (actual.count > 0) Reference(call, check);
  check.Print();
  if (check.Passed()) return {kPass, check.Summary()};
  if (!check.Complete()) return {kFail, check.Summary()};
  if (check.WithinBound() && test.known.empty()) {
    return {kFail,
            "tolerance tighter than the dtype allows: a correct kernel may give these "
            "values, but " +
                check.Summary()};
  }
  const std::string symptom = result.untouched           ? "never written"
                              : IsAll(actual.bytes(), 0) ? "all zeros"
                                                         : "wrong values " + Digest(actual.bytes());
  return {kFail, symptom + ": " + check.Summary()};
}

Verdict CheckValues(const Test& test, const Call& call, const std::vector<Result>& results) {
  Verdict verdict = {kPass, "no output"};
  for (const Result& result : results) {
    if (verdict.tag == kPass) verdict = Judge(test, call, result);
  }
  return verdict;
}

// For an API with no reference. A call may leave some outputs alone, or all if an input is empty,
// and a byte or two may hold the sentinel by chance.
Verdict CheckWritten(const Test& test, const Call&, const std::vector<Result>& results) {
  size_t unwritten = 0;
  for (const Result& result : results) {
    if (!result.untouched) return {kUnverified, "written, but no reference checks the values"};
    unwritten += result.actual.bytes().size();
  }
  for (const Argument& argument : test.arguments) {
    if (argument.role == kInout || (argument.role == kInput && !Count(argument.shape)))
      unwritten = 0;
  }
  if (unwritten < 4) return {kUnverified, "accepted, but no reference checks the values"};
  return {kFail, "never written: every output holds what it held before the call"};
}

Verdict ApplyDeclarations(const Test& test, Verdict verdict) {
  for (const KnownFailure& known : test.known) {
    const size_t length = std::strlen(known.symptom);
    if (verdict.tag == kFail && verdict.detail.compare(0, length, known.symptom) == 0) {
      return {kXfail, verdict.detail + "; declared: " + known.reason};
    }
    if (verdict.tag == kPlan) {
      verdict.detail += std::string("; declared ") + known.symptom + ": " + known.reason;
    }
  }
  return verdict;
}

// By tag. A topped-up test starts with those of its hand-written part.
int counts[5] = {};

// Returns the exit status.
int RunAll(const Suite& suite, Verdict (*run)(const Test&, int number)) {
  int number = 0;
  for (const Test& test : suite.tests) {
    std::printf("Test case %d: %s\n", ++number, test.name);
    std::fflush(stdout);
    const Verdict verdict = ApplyDeclarations(test, run(test, number));
    ++counts[verdict.tag];
    std::printf("  %s %s\n\n", kTags[verdict.tag], verdict.detail.c_str());
    std::fflush(stdout);
  }
  std::printf("Summary: %d passed, %d failed", counts[kPass], counts[kFail]);
  if (counts[kXfail]) std::printf(", %d declared failures", counts[kXfail]);
  if (counts[kPlan]) std::printf(", %d planned only", counts[kPlan]);
  if (counts[kUnverified]) std::printf(", %d unverified", counts[kUnverified]);
  std::printf("\n");
  return counts[kFail] ? 1 : 0;
}
