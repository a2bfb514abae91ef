// A launch's operands as the kernel's arguments, and as the memory that the machine watches.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>

#include "../aicore/include/opcov/launch.h"
#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "launcher/src/launcher.h"
#include "opdev/shape_utils.h"
#include "register/op_def.h"

namespace opcov::host {
namespace {

using aicore::Role;

constexpr size_t kSystemWorkspaceBytes = 16 << 20;
// Around memory of our own, so that a stray address is not taken for another tensor's.
constexpr size_t kMarginBytes = 2 << 20;
constexpr size_t kBytesPastTiling = 128 << 10;
// A rank and eight dimensions.
constexpr size_t kWordsOfAShape = 9;
constexpr size_t kMostDumpedBytes = size_t{1} << 30;

struct Tensor {
  const void* begin;
  size_t bytes;
  Role role;
};

// From the address that the kernel is given to the end of the view or of the storage.
size_t BytesOf(const Operand& operand, bool wholeStorage) {
  const Layout& layout = operand.layout;
  int64_t lowest, highest = -1;
  if (!Reach(layout, lowest, highest)) return 0;
  const int64_t stored = wholeStorage ? operand.tensor.GetStorageShape().GetShapeSize() : 0;
  const int64_t count = std::max(highest + 1, stored) - layout.offset;
  return std::max<int64_t>(op::CalcShapeBytes(count, layout.type), 0);
}

// Whether shape inference succeeds and gives that operand no shape. Then the caller chooses its
// size, as for a buffer of compressed data. A child asks, so that the test's coverage gains
// nothing.
bool IsSizedByCaller(Launch launch, size_t position) {
  constexpr int64_t kNoSize = -77;
  constexpr unsigned kSeconds = 10;
  std::vector<gert::Tensor*> tensors;
  ForEachOperand(launch, [&](Operand& operand) { tensors.push_back(&operand.tensor); });
  op::Shape& shape = tensors[position]->MutableOriginShape();
  // Inference may also have nothing to do for a scalar, or be a stub in an element-wise operator.
  const auto isTwin = [&](const Parameter& input) {
    return !input.tensors.empty() && input.tensors[0].tensor.GetOriginShape() == shape;
  };
  if (shape.GetShapeSize() == 1 || std::any_of(launch.inputs.begin(), launch.inputs.end(), isTwin))
    return false;
  const op::Shape unset = shape = {kNoSize};
  const pid_t child = fork();
  if (child == 0) {
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    alarm(kSeconds);
    _exit(InferShapes(NodeOf(launch)) == Outcome::kDone && shape == unset ? 0 : 1);
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

class Arguments {
 public:
  Arguments(const Launch& launch, const ops::OpDef& def, const std::vector<OperandUse>& uses)
      : launch_(launch), nextUse_(uses.begin()) {
    AddSide(launch.inputs, def.inputs, Role::kInput);
    AddSide(launch.outputs, def.outputs, Role::kOutput);
    AddShapeBuffer();
    AddWorkspace();
    AddTilingData();
    AddParameters();
  }

  Arguments(const Arguments&) = delete;

  ~Arguments() {
    for (const auto& [begin, bytes] : mappings_) munmap(begin, bytes);
  }

  // Why they could not be given to a kernel, if they could not.
  const std::string& Problem() const { return problem_; }

  const std::vector<Tensor>& Tensors() const { return tensors_; }

  aicore::Launch ForMachine(const CompiledKernel& kernel) const {
    aicore::Launch given{};
    given.entry = reinterpret_cast<decltype(given.entry)>(dlsym(kernel.library, "opcovEntry"));
    given.arguments = values_.data();
    given.argumentCount = values_.size();
    given.regions = regions_.data();
    given.regionCount = regions_.size();
    given.tilingKey = launch_.tiling->key;
    given.systemWorkspace = workspace_;
    given.blocks = launch_.tiling->blockDim;
    given.arch = launch_.chip->arch;
    given.vectorCores = launch_.chip->vector_cores;
    given.unifiedBufferBytes = launch_.chip->unified_buffer;
    given.autoSync = kernel.autoSync;
    given.listWriters = kernel.hasGolden;
    given.parameters = parameters_;
    given.context = this;
    given.hasSpareRoom = [](const void* context, const void* output) {
      return static_cast<const Arguments*>(context)->HasSpareRoom(output);
    };
    return given;
  }

  // The rank's upper bits say how wide the words are.
  std::vector<std::pair<size_t, op::Shape>> DecidedShapes() const {
    std::vector<std::pair<size_t, op::Shape>> shapes;
    for (size_t output : sized_) {
      int64_t words[kWordsOfAShape];
      const size_t offset = shapes.size() * kWordsOfAShape * op::TypeSize(shapeType_);
      Load(shapeType_, shapes_ + offset, 1, kWordsOfAShape, words);
      op::Shape& shape = shapes.emplace_back(output, op::Shape()).second;
      const size_t rank = std::min<size_t>(words[0] & 0x7F, kWordsOfAShape - 1);
      for (size_t axis = 1; axis <= rank; ++axis) shape.AppendDim(words[axis]);
    }
    return shapes;
  }

 private:
  bool HasSpareRoom(const void* output) const {
    const auto found = std::find_if(tensors_.begin(), tensors_.end(),
                                    [&](const Tensor& tensor) { return tensor.begin == output; });
    return IsSizedByCaller(launch_, found - tensors_.begin());
  }

  // Zeroed, and committed only where it is touched.
  unsigned char* Allocate(size_t bytes) {
    const size_t whole = bytes + 2 * kMarginBytes;
    void* pages = mmap(nullptr, whole, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) Stop("no room for %zu bytes to launch %s", bytes, launch_.type);
    mappings_.emplace_back(pages, whole);
    return static_cast<unsigned char*>(pages) + kMarginBytes;
  }

  void Watch(std::string name, void* begin, size_t bytes, Role role, bool defined,
             size_t elementBytes = 1, bool mayStayUnwritten = true) {
    regions_.push_back({names_.emplace_back(std::move(name)).c_str(), begin, bytes,
                        static_cast<uint32_t>(elementBytes), role, defined, mayStayUnwritten});
  }

  unsigned char* AddConstant(const std::string& name, const void* values, size_t bytes) {
    unsigned char* copy = Allocate(bytes);
    std::copy_n(static_cast<const unsigned char*>(values), bytes, copy);
    Watch(name, copy, bytes, Role::kInput, true);
    return copy;
  }

  void AddSide(const std::vector<Parameter>& given, const std::deque<ops::OpParamDef>& declared,
               Role role) {
    for (size_t index = 0; index < declared.size(); ++index) {
      const ops::OpParamDef& one = declared[index];
      if (one.shapeFromKernel) sized_.push_back(index);
      if (index >= given.size() || given[index].tensors.empty()) {
        values_.push_back(nullptr);
      } else if (given[index].isList || one.option == ops::DYNAMIC) {
        values_.push_back(AddList(given[index].tensors, one, role));
      } else {
        values_.push_back(AddTensor(given[index].tensors[0], one.name, one, role));
      }
    }
  }

  // The offset of the pointers; each tensor's rank and dimensions; and then the pointers. The
  // upper half of a rank holds the number of tensors, and a scalar has a word for its dimensions.
  void* AddList(const std::vector<Operand>& tensors, const ops::OpParamDef& declared, Role role) {
    std::vector<uint64_t> words{0}, pointers;
    for (const Operand& operand : tensors) {
      const op::Shape& shape = operand.tensor.GetStorageShape();
      words.push_back(shape.GetDimNum() | uint64_t{tensors.size()} << 32);
      if (shape.GetDimNum() == 0) words.push_back(UINT32_MAX);
      words.insert(words.end(), &shape[0], &shape[0] + shape.GetDimNum());
      const std::string name = declared.name + "[" + std::to_string(pointers.size()) + "]";
      pointers.push_back(reinterpret_cast<uint64_t>(AddTensor(operand, name, declared, role)));
    }
    words[0] = words.size() * sizeof(uint64_t);
    words.insert(words.end(), pointers.begin(), pointers.end());
    return AddConstant("the list " + declared.name, words.data(), words.size() * sizeof(uint64_t));
  }

  void* AddTensor(const Operand& operand, const std::string& name, const ops::OpParamDef& declared,
                  Role role) {
    const Layout& layout = operand.layout;
    const OperandUse use = *nextUse_++;
    const size_t viewed = BytesOf(operand, false), stored = BytesOf(operand, true);
    tensors_.push_back({operand.First(), viewed, role});
    if (operand.IsOnHost() || viewed == 0) return AddConstant(name, operand.First(), viewed);
    // Tiling goes by the storage's shape, which a caller may have got wrong.
    const size_t bytes = IsDeviceMemory(operand.First(), stored) ? stored : viewed;
    const Access access = role == Role::kOutput ? Access::kUpdate : Access::kRead;
    unsigned char* begin = OpenDeviceMemory(operand.First(), bytes, access);
    if (begin == nullptr) {
      problem_ = name + " is not inside memory from aclrtMalloc";
      return nullptr;
    }
    tensors_.back().begin = begin;
    const bool filled = role == Role::kOutput && Fill(declared, layout.type, begin, viewed);
    const bool whole = use.needed && bytes == viewed && IsDense(layout.shape, layout.strides) &&
                       !declared.shapeFromKernel && declared.option != ops::OPTIONAL;
    Watch(name, begin, bytes, role, use.defined || filled, op::CalcShapeBytes(1, layout.type),
          !whole);
    return begin;
  }

  // The toolkit gives an output its InitValue before the kernel starts.
  static bool Fill(const ops::OpParamDef& declared, op::DataType type, void* begin, size_t bytes) {
    const auto& [types, values] = std::tie(declared.types, declared.initialValues);
    if (values.empty()) return false;
    const size_t column = std::find(types.begin(), types.end(), type) - types.begin();
    const long double value = values[std::min(column, values.size() - 1)].value;
    std::memset(begin, 0, bytes);
    if (value == 0 || !IsComputable(type)) return true;
    const auto repeat = [&](auto wide) {
      const size_t size = op::TypeSize(type);
      for (size_t at = 0; at < bytes; at += size)
        Store(&wide, 1, type, static_cast<char*>(begin) + at, 1);
    };
    op::IsIntegralType(type, true) ? repeat(static_cast<int64_t>(value))
                                   : repeat(static_cast<double>(value));
    return true;
  }

  void AddShapeBuffer() {
    if (sized_.empty()) return;
    const auto& given = launch_.outputShapes.tensors;
    if (!given.empty() && IsComputable(given[0].layout.type)) shapeType_ = given[0].layout.type;
    const size_t bytes = sized_.size() * kWordsOfAShape * sizeof(int64_t);
    values_.push_back(shapes_ = Allocate(bytes));
    Watch("the outputs' shapes", shapes_, bytes, Role::kOutput, true);
  }

  // Nothing may rely on what a workspace holds, so fresh pages serve as well as the caller's.
  void AddWorkspace() {
    const size_t bytes = std::min(launch_.tiling->WorkspaceBytes(), launch_.chip->memory);
    const size_t system = std::min(bytes, kSystemWorkspaceBytes);
    workspace_ = Allocate(kSystemWorkspaceBytes + bytes - system);
    unsigned char* users = workspace_ + kSystemWorkspaceBytes;
    Watch(bytes > system ? "the system's workspace" : "the workspace", workspace_, system,
          Role::kWorkspace, false);
    Watch("the workspace after the system's 16 MiB", users, bytes - system, Role::kWorkspace,
          false);
    values_.push_back(users);
  }

  // A kernel may copy more than tiling wrote, as long as it does not use it.
  void AddTilingData() {
    const std::vector<unsigned char>& data = launch_.tiling->data;
    unsigned char* copy = Allocate(data.size() + kBytesPastTiling);
    std::copy(data.begin(), data.end(), copy);
    if (!data.empty()) Watch("the tiling data", copy, data.size(), Role::kInput, true);
    Watch("what follows the tiling data", copy + data.size(), kBytesPastTiling, Role::kWorkspace,
          false);
    values_.push_back(copy);
  }

  // As opbase lays them out: the tensors, the workspaces that tiling asked for, the addresses of
  // the tiling data and of the overflow flag, and then the tiling data itself.
  void AddParameters() {
    const std::vector<unsigned char>& data = launch_.tiling->data;
    std::vector<void*> words(values_.begin(), values_.end() - 2);
    words.resize(words.size() + launch_.tiling->workspaceSizes.size(), workspace_);
    if (!data.empty()) words.push_back(values_.back());
    words.push_back(nullptr);
    const auto* first = reinterpret_cast<const unsigned char*>(words.data());
    std::vector<unsigned char> block(first, first + words.size() * sizeof(void*));
    block.insert(block.end(), data.begin(), data.end());
    parameters_ = AddConstant("the kernel's arguments", block.data(), block.size());
  }

  const Launch& launch_;
  std::vector<OperandUse>::const_iterator nextUse_;
  std::vector<void*> values_;
  std::vector<Tensor> tensors_;
  std::vector<aicore::Region> regions_;
  std::deque<std::string> names_;
  std::vector<std::pair<void*, size_t>> mappings_;
  std::vector<size_t> sized_;
  op::DataType shapeType_ = ge::DT_INT64;
  unsigned char *shapes_ = nullptr, *workspace_ = nullptr, *parameters_ = nullptr;
  std::string problem_;
};

// A launch's tensors on their way to the golden. Inputs are copied at once, as a kernel may
// overwrite them.
class Dump {
 public:
  explicit Dump(const Arguments& arguments) : arguments_(arguments) {
    size_t bytes = 0;
    for (const Tensor& tensor : arguments.Tensors()) bytes += tensor.bytes;
    fits_ = bytes <= kMostDumpedBytes;
    inputs_ = Copy(Role::kInput);
  }

  ~Dump() { ClearDump(); }

  std::string WithOutputs(const char* report) {
    const std::string outputs = Copy(Role::kOutput);
    std::string shapes;
    for (const auto& [output, shape] : arguments_.DecidedShapes()) {
      std::string sizes;
      for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
        Append(sizes, std::to_string(shape[axis]));
      Append(shapes, "[" + std::to_string(output) + ",[" + sizes + "]]");
    }
    if (!fits_) return R"({"skipped": "its tensors take more than the 1 GiB that a dump may"})";
    return R"({"inputs": [)" + inputs_ + R"(], "outputs": [)" + outputs + R"(], "shapes": [)" +
           shapes + R"(], "report": )" + report + "}";
  }

 private:
  static void Append(std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ",").append(item);
  }

  std::string Copy(Role role) {
    std::string places;
    for (const Tensor& tensor : arguments_.Tensors()) {
      if (tensor.role != role || !fits_) continue;
      const int64_t at = AppendToDump(tensor.begin, tensor.bytes);
      fits_ = at >= 0;
      Append(places, "[" + std::to_string(at) + "," + std::to_string(tensor.bytes) + "]");
    }
    return places;
  }

  const Arguments& arguments_;
  std::string inputs_;
  bool fits_;
};

}  // namespace

KernelResult RunKernel(const Launch& launch, const std::vector<OperandUse>& uses) {
  const CompiledKernel kernel = KernelFor(launch);
  if (kernel.library == nullptr) return {false, kernel.whyNot};
  const ops::OpDef* def = FindOpDef(launch.type);
  if (def == nullptr) return {false, "its OpDef is not loaded"};
  const Arguments arguments(launch, *def, uses);
  if (!arguments.Problem().empty()) return {false, arguments.Problem()};

  // There is one dump for all threads.
  static std::mutex dumping;
  std::unique_lock lock(dumping, std::defer_lock);
  std::optional<Dump> dump;
  if (kernel.hasGolden) {
    lock.lock();
    dump.emplace(arguments);
  }
  const aicore::Launch given = arguments.ForMachine(kernel);
  aicore::Outcome outcome{};
  reinterpret_cast<decltype(&opcovRunKernel)>(dlsym(kernel.library, "opcovRunKernel"))(&given,
                                                                                       &outcome);
  if (!outcome.finished) return {true, ReportOutcome(launch, outcome.report)};
  if (outcome.findings > 0) ReportOutcome(launch, outcome.report);
  const std::string failure = dump ? CheckValues(launch, dump->WithOutputs(outcome.report)) : "";
  return {true, failure, arguments.DecidedShapes()};
}

}  // namespace opcov::host
