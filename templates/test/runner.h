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

Verdict CheckRefusal(int status, const Test& test) {
  const std::string basis = test.recorded ? ", as recorded" : "";
  if (test.status == kAnyStatus) {
    RecentError();
    return {kPass, "returned, with status " + std::to_string(status)};
  }
  if (status == test.status || (status != 0 && test.status == kAnyRefusal)) {
    RecentError();
    return {kPass, "refused with status " + std::to_string(status) + basis};
  }
  const std::string wanted = test.status == kAnyRefusal ? "a refusal" : std::to_string(test.status);
  return StatusFailure(status, " while planning: expected " + wanted + basis);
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

Verdict Verify(const Api& api, int number, const Arguments& given) {
  for (const auto& input : given.call.arguments) {
    if (given.tensors.count(input.first)) Dump(number, "input." + input.first, input.second);
  }
  std::vector<Result> results;
  bool stayed_inside = true;
  for (const Argument& output : given.test.arguments) {
    if (!IsWritten(output)) continue;
    Tensor actual(DTypeOf(output.type), output.shape);
    stayed_inside &= given.tensors.at(output.name)->Download(actual);
    Dump(number, results.empty() ? "output" : "output." + output.name, actual);
    const bool untouched = output.role == kInout
                               ? actual.bytes() == given.call.arguments.at(output.name).bytes()
                               : IsAll(actual.bytes(), kSentinel);
    const bool unwritten = untouched && !given.tensors.at(output.name)->BecameEmpty();
    results.push_back({output, std::move(actual), unwritten});
  }
  const Verdict verdict = api.judge(given.test, given.call, results);
  if (stayed_inside) return verdict;
  return {kFail, "wrote outside the output: storage between its elements changed"};
}

Verdict Attempt(const Test& test, int number) {
  const Api api = ApiNamed(test.api);
  Arguments given(test, test.status == 0 && test.extent == kLaunch);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  int status = api.plan(given, given.IsNull("workspace_size") ? nullptr : &workspace_size,
                        given.IsNull("executor") ? nullptr : &executor);
  if (status != 0 || test.status != 0) return CheckRefusal(status, test);
  if (test.extent == kPlanOnly) return {kPlan, "first phase only, values not verified"};
  status = Launch(api, workspace_size, executor);
  if (status == 0) return Verify(api, number, given);
  const Verdict verdict = StatusFailure(status, " while running");
  ReplaceStream();
  return verdict;
}

Verdict Run(const Test& test, int number) {
  if (test.extent == kNoCall) {
    const KnownFailure& known = test.known.front();
    return {kXfail, known.symptom + std::string(": not called; declared: ") + known.reason};
  }
  try {
    return Attempt(test, number);
  } catch (const std::exception& error) {
    return {kFail, std::string("the test could not be carried out: ") + error.what()};
  }
}

int Main(const Suite& suite, Verdict (*run)(const Test&, int number)) {
  constexpr int32_t kDevice = 0;
  try {
    Require(aclInit(nullptr), "aclInit");
    Require(aclrtSetDevice(kDevice), "aclrtSetDevice");
    Require(aclrtCreateStream(&stream), "aclrtCreateStream");
  } catch (const std::exception& error) {
    std::printf("[FAIL] the device could not be set up: %s\n", error.what());
    return 1;
  }
  const int status = RunAll(suite, run);
  aclrtDestroyStream(stream);
  aclrtResetDevice(kDevice);
  aclFinalize();
  return status;
}
