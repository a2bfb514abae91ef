// APIs call BroadcastTo ahead of their own kernel, which could not be checked without its values.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunBroadcastTo(const ModelCall& call) { Copy(call.inputs[0], call.output); }

const ModelRegistration broadcastModels{
    {"BroadcastTo", Route::kAiCore, RunBroadcastTo, 2, Shapes::kFirstInputStretched},
};

}  // namespace
}  // namespace opcov::host
