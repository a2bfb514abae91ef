// ---- Holding the reference to answers that are known ----

Verdict Run(const Test& test, int) {
  Call call{{}, ComputingType(test)};
  std::vector<Result> answers;
  uint64_t position = 0;
  for (const Argument& argument : test.arguments) {
    ++position;
    if (argument.role == kOutput) {
      answers.push_back({argument, MakeTensor(argument, 0), false});
    } else if (argument.role != kNull) {
      call.arguments.emplace(argument.name, MakeTensor(argument, position));
    }
  }
  try {
    return CheckValues(test, call, answers);
  } catch (const std::exception& error) {
    return {kFail, error.what()};
  }
}
