// ---- Verdicts ----

enum Tag { kPass, kFail, kXfail, kPlan };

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

Verdict Judge(const Case& test, const Call& call, const Tensor& actual, bool untouched) {
  Checker check(actual, test.tolerance);
  if (actual.count > 0) Reference(call, check);
  check.Print();
  if (check.Passed()) return {kPass, check.Summary()};
  if (!check.Complete()) return {kFail, check.Summary()};
  const std::string symptom = untouched                  ? "never written"
                              : IsAll(actual.bytes(), 0) ? "all zeros"
                                                         : "wrong values " + Digest(actual.bytes());
  return {kFail, symptom + ": " + check.Summary()};
}

Verdict ApplyDeclarations(const Case& test, Verdict verdict) {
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

// Returns the exit status.
template <size_t kCount>
int RunAll(const Case (&cases)[kCount], Verdict (*run)(const Case&, int number)) {
  const char* const kTags[] = {"[PASS]", "[FAIL]", "[XFAIL]", "[PLAN]"};
  int counts[4] = {};
  int number = 0;
  for (const Case& test : cases) {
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
  std::printf("\n");
  return counts[kFail] ? 1 : 0;
}
