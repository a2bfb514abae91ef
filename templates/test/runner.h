// ---- Running a case ----

aclrtStream stream = nullptr;

// With OPCOV_DUMP=FOLDER, keeps raw elements: at most OPCOV_DUMP_LIMIT of each tensor.
void Dump(int number, const std::string& name, const Tensor& tensor) {
  const char* folder = std::getenv("OPCOV_DUMP");
  const char* limit = std::getenv("OPCOV_DUMP_LIMIT");
  if (!folder || !*folder) return;
  const size_t count = std::min<size_t>(tensor.count, limit && *limit ? std::atoll(limit) : -1);
  const std::string path = folder + ("/" + std::to_string(number)) + "." + name + ".bin";
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool written = file && (!count || std::fwrite(tensor.bytes().data(), kSizeOf[tensor.dtype],
                                                      count, file) == count);
  if (!file || std::fclose(file) != 0 || !written) {
    throw std::runtime_error("cannot write to the folder in OPCOV_DUMP");
  }
}

// Also clears the message, so that it is not blamed on a later case.
std::string RecentError() {
  const char* recent = aclGetRecentErrMsg();
  std::string message = std::string(recent ? recent : "").substr(0, 300);
  for (char& c : message) c = c == '[' ? '(' : c == ']' ? ')' : c < ' ' || c > '~' ? ' ' : c;
  return message;
}

Verdict StatusFailure(int status, const std::string& rest) {
  const std::string message = RecentError();
  if (!message.empty()) std::printf("  Runtime message: %s\n", message.c_str());
  return {kFail, "status " + std::to_string(status) + rest};
}

Verdict CheckRefusal(int status, int wanted) {
  if (status == wanted || (status != 0 && wanted == kAnyRefusal)) {
    RecentError();
    return {kPass, "refused with status " + std::to_string(status)};
  }
  const std::string expected = wanted == kAnyRefusal ? "a refusal" : std::to_string(wanted);
  return StatusFailure(status, " while planning: expected " + expected);
}

int Launch(const Api& api, uint64_t workspace_size, aclOpExecutor* executor) {
  DeviceMemory workspace(workspace_size);
  int status =
      api.launch(workspace_size ? workspace.address() : nullptr, workspace_size, executor, stream);
  if (status == 0) status = aclrtSynchronizeStream(stream);
  return status;
}

// A stream that has failed may fail every later task.
void ReplaceStream() {
  aclrtStream fresh = nullptr;
  if (aclrtCreateStream(&fresh) != ACL_SUCCESS) return;
  aclrtDestroyStream(stream);
  stream = fresh;
}

Verdict Verify(const Case& test, int number, const Arguments& arguments) {
  const Argument& output = *arguments.output;
  Tensor actual(output.dtype, output.shape);
  const bool stayed_inside = arguments.tensors.at(output.name).Download(actual);
  for (const auto& [name, tensor] : arguments.call.arguments) {
    if (arguments.tensors.count(name)) Dump(number, "input." + name, tensor);
  }
  Dump(number, "output", actual);
  const bool untouched = output.role == kInout
                             ? actual.bytes() == arguments.call[output.name].bytes()
                             : IsAll(actual.bytes(), kSentinel);
  const Verdict verdict = Judge(test, arguments.call, actual, untouched);
  if (stayed_inside) return verdict;
  return {kFail, "wrote outside the output: storage between its elements changed"};
}

Verdict Attempt(const Case& test, int number) {
  const Api& api = kApis.at(test.api);
  const Arguments arguments(test, test.status == 0 && test.extent == kVerify);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  int status =
      api.plan(arguments, arguments.nulls.count("workspace_size") ? nullptr : &workspace_size,
               arguments.nulls.count("executor") ? nullptr : &executor);
  if (status != 0 || test.status != 0) return CheckRefusal(status, test.status);
  if (test.extent == kPlanOnly) return {kPlan, "first phase only, values not verified"};
  status = Launch(api, workspace_size, executor);
  if (status == 0) return Verify(test, number, arguments);
  const Verdict verdict = StatusFailure(status, " while running");
  ReplaceStream();
  return verdict;
}

Verdict Run(const Case& test, int number) {
  if (test.extent == kNoCall) {
    const KnownFailure& known = *test.known.begin();
    return {kXfail, known.symptom + std::string(": not called; declared: ") + known.reason};
  }
  try {
    return Attempt(test, number);
  } catch (const std::exception& error) {
    return {kFail, std::string("the test could not be carried out: ") + error.what()};
  }
}
