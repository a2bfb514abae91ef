// ---- One case's arguments, on both sides ----

class Arguments {
 public:
  Arguments(const Test& given, bool with_data) : test(given), call{{}, ComputingType(given)} {
    uint64_t position = 0;
    for (const Argument& argument : test.arguments) {
      const std::string& name = argument.name;
      ++position;
      if (argument.role == kNull) continue;
      if (argument.role == kOnHost || (with_data && argument.role != kOutput)) {
        call.arguments.emplace(name, MakeTensor(argument, position));
      }
      if (argument.role == kOnHost) continue;
      tensors[name].reset(new DeviceTensor(argument, with_data));
      if (call.arguments.count(name)) tensors[name]->Upload(call.arguments.at(name));
    }
  }

  bool IsNull(const std::string& name) const { return Find(name) && Find(name)->role == kNull; }
  aclDataType TypeOf(const std::string& name) const {
    return static_cast<aclDataType>(Find(name)->type);
  }
  aclTensor* TensorOf(const char* name) { return Keep(NewTensor(name), aclDestroyTensor); }
  aclScalar* ScalarOf(const char* name) { return Keep(NewScalar(name), aclDestroyScalar); }
  char* TextOf(const char* name) { return IsNull(name) ? nullptr : DataOf<char>(name); }

  aclIntArray* IntsOf(const char* name) {
    if (IsNull(name)) return nullptr;
    return Keep(aclCreateIntArray(DataOf<int64_t>(name), call[name].count), aclDestroyIntArray);
  }

  aclFloatArray* FloatsOf(const char* name) {
    if (IsNull(name)) return nullptr;
    return Keep(aclCreateFloatArray(DataOf<float>(name), call[name].count), aclDestroyFloatArray);
  }

  aclBoolArray* BoolsOf(const char* name) {
    if (IsNull(name)) return nullptr;
    return Keep(aclCreateBoolArray(DataOf<bool>(name), call[name].count), aclDestroyBoolArray);
  }

  // A list destroys its members.
  aclTensorList* TensorsOf(const char* name) {
    if (IsNull(name)) return nullptr;
    std::vector<aclTensor*> members;
    for (const std::string& member : MembersOf(name)) members.push_back(NewTensor(member));
    return Keep(aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList);
  }

  aclScalarList* ScalarsOf(const char* name) {
    if (IsNull(name)) return nullptr;
    std::vector<aclScalar*> members;
    for (const std::string& member : MembersOf(name)) members.push_back(NewScalar(member));
    return Keep(aclCreateScalarList(members.data(), members.size()), aclDestroyScalarList);
  }

  const Test& test;
  Call call;
  std::map<std::string, std::unique_ptr<DeviceTensor>> tensors;

 private:
  const Argument* Find(const std::string& name) const {
    for (const Argument& argument : test.arguments) {
      if (argument.name == name) return &argument;
    }
    return nullptr;
  }

  std::vector<std::string> MembersOf(const std::string& list) const {
    std::vector<std::string> names;
    for (const Argument& argument : test.arguments) {
      if (argument.name.find(list + "[") == 0) names.push_back(argument.name);
    }
    return names;
  }

  template <typename Element>
  Element* DataOf(const std::string& name) {
    return reinterpret_cast<Element*>(call.arguments.at(name).data());
  }

  aclTensor* NewTensor(const std::string& name) const {
    return IsNull(name) ? nullptr : tensors.at(name)->Create();
  }

  aclScalar* NewScalar(const std::string& name) {
    if (IsNull(name)) return nullptr;
    return harness::Created(aclCreateScalar(DataOf<void>(name), TypeOf(name)));
  }

  template <typename Handle>
  Handle* Keep(Handle* handle, aclnnStatus (*destroy)(const Handle*)) {
    if (handle) handles_.emplace_back(handle, destroy);
    return handle;
  }

  std::vector<std::shared_ptr<void>> handles_;
};

// The two phases of an aclnn call, and how its outputs are judged.
struct Api {
  aclnnStatus (*plan)(Arguments&, uint64_t* workspace_size, aclOpExecutor** executor);
  aclnnStatus (*launch)(void* workspace, uint64_t size, aclOpExecutor*, aclrtStream);
  Verdict (*judge)(const Test&, const Call&, const std::vector<Result>&);
};
