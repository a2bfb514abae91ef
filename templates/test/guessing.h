// ---- Finding the outputs of a case whose file gave none ----

// The first phase's answer, with its numbers and types taken out of the message.
struct Refusal {
  int status = 0;
  std::string wording;
  std::vector<Shape> shapes;
};

Refusal AskFirstPhase(const Test& test) {
  Arguments given(test, false);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Refusal refusal;
  refusal.status = ApiNamed(test.api).plan(given, &size, &executor);
  const char* recent = aclGetRecentErrMsg();
  for (const char* at = recent ? recent : ""; *at;) {
    const char* start = at++;
    if (*start == '[' && std::isdigit(static_cast<unsigned char>(*at))) {
      Shape shape;
      for (char* end; std::isdigit(static_cast<unsigned char>(*at)); at += std::strspn(at, ", ")) {
        shape.push_back(std::strtoll(at, &end, 10));
        at = end;
      }
      double count = 1;
      for (int64_t size : shape) count *= size;
      if (*at == ']' && count <= (1 << 28)) refusal.shapes.push_back(shape);
    } else if (std::isalpha(static_cast<unsigned char>(*start))) {
      while (std::isalnum(static_cast<unsigned char>(*at)) || *at == '_') ++at;
      const std::string word(start, at);
      if (word.find("DT_") != 0) refusal.wording += word;
    }
  }
  return refusal;
}

// The calls that differ from this one in the shapes, the types or the formats of its tensors.
std::vector<Test> Variants(const Test& test, std::vector<Shape> shapes) {
  shapes.insert(shapes.end(), test.other_shapes.begin(), test.other_shapes.end());
  std::vector<int> types = {ACL_FLOAT, ACL_INT64, ACL_INT32,   ACL_BOOL,
                            ACL_INT8,  ACL_UINT8, ACL_FLOAT16, ACL_BF16};
  // A list changes as a whole, and "" stands for all outputs at once.
  std::set<std::string> outputs;
  for (const Argument& argument : test.arguments) {
    if (argument.role == kOutput) outputs.insert(argument.name.substr(0, argument.name.find('[')));
    if (argument.role == kInput && !std::count(types.begin(), types.end(), argument.type))
      types.push_back(argument.type);
  }
  if (outputs.size() > 1) outputs.insert("");
  std::vector<Test> variants;
  const auto vary = [&](const std::string& output, auto change) {
    variants.push_back(test);
    variants.back().other_shapes.clear();
    for (Argument& one : variants.back().arguments) {
      const bool named = output.empty() || one.name.substr(0, one.name.find('[')) == output;
      if (one.role == kOutput && named) change(one);
    }
  };
  for (const std::string& output : outputs) {
    for (const Shape& shape : shapes) vary(output, [&](Argument& one) { one.shape = shape; });
    for (int type : types) vary(output, [&](Argument& one) { one.type = type; });
  }
  // A script often sets the formats. These are NCL, NCHW and NCDHW, and ND for other ranks.
  const auto usual = [](const Argument& one) {
    const size_t rank = one.shape.size();
    return rank == 3 ? 47 : rank == 4 ? 0 : rank == 5 ? 30 : 2;
  };
  const auto first = std::find_if(test.arguments.begin(), test.arguments.end(),
                                  [](const Argument& one) { return one.role == kInput; });
  if (first == test.arguments.end()) return variants;
  vary("", [&](Argument& one) { one.format = first->format; });
  vary("", [&](Argument& one) { one.format = 2; });
  vary("", [](Argument&) {});
  for (Argument& one : variants.back().arguments) {
    if (one.format == 2 || usual(one) == 2) one.format = usual(one);
  }
  return variants;
}

// An API checks one thing after another, so a refusal in new words is usually a step forward.
// Only the first phase is asked, which launches nothing.
bool SettleOutputs(Test& test) {
  constexpr int kMaxSteps = 16;
  const Refusal first = AskFirstPhase(test);
  if (first.status == 0) return true;
  std::set<std::string> seen = {first.wording};
  std::vector<std::pair<Test, Refusal>> pending = {{test, first}};
  // An API that says nothing still gets every shape with every type.
  bool widened = false;
  for (int step = 0; step < kMaxSteps && step < static_cast<int>(pending.size()); ++step) {
    Test from = pending[step].first;
    from.other_shapes = test.other_shapes;
    for (const Test& variant : Variants(from, pending[step].second.shapes)) {
      const Refusal refusal = AskFirstPhase(variant);
      if (refusal.status == 0) {
        test = variant;
        return true;
      }
      if (seen.insert(refusal.wording).second) pending.emplace_back(variant, refusal);
    }
    if (!widened && step + 1 == static_cast<int>(pending.size())) {
      widened = true;
      for (int type : {ACL_BOOL, ACL_FLOAT, ACL_INT64, ACL_INT32, ACL_UINT8}) {
        pending.emplace_back(test, first);
        auto& arguments = pending.back().first.arguments;
        const auto output = std::find_if(arguments.begin(), arguments.end(),
                                         [](const Argument& one) { return one.role == kOutput; });
        if (output != arguments.end()) output->type = type;
      }
    }
  }
  return false;
}

Verdict RunGuessing(const Test& written, int number) {
  Test test = written;
  if (test.other_shapes.empty() || test.status != 0 || test.extent == kNoCall)
    return Run(test, number);
  const bool accepted = SettleOutputs(test);
  const Verdict verdict = Run(test, number);
  if (accepted || verdict.detail.find("status ") != 0) return verdict;
  return {kUnverified, "no guess at the outputs was accepted: " + verdict.detail};
}
