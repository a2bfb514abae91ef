// ---- Holding the reference to answers that are known ----

Verdict Run(const Case& test, int) {
  Call call{{}, test.computed_in};
  const Argument* answer = nullptr;
  uint64_t position = 0;
  for (const Argument& argument : test.arguments) {
    ++position;
    if (argument.role == kOutput) {
      answer = &argument;
    } else {
      call.arguments.emplace(argument.name, MakeTensor(argument, position));
    }
  }
  return Judge(test, call, MakeTensor(*answer, 0), false);
}
