// Finds the CPU model of a launch.
#include "acl/src/device.h"
#include "kernels/src/elements.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

const Model kCopy{"Copy", Route::kNone,
                  [](const ModelCall& call) { Copy(call.inputs[0], call.output); }};

bool AreSingle(const std::vector<Parameter>& parameters, size_t count) {
  return parameters.size() == count &&
         std::all_of(parameters.begin(), parameters.end(),
                     [](const Parameter& parameter) { return parameter.tensors.size() == 1; });
}

const Layout& LayoutIn(const Parameter& single) { return single.tensors[0].layout; }

// Other operators launch these types too, with operands that the model was not written for.
bool Fits(const Model& model, const Launch& launch) {
  if (!AreSingle(launch.inputs, model.inputCount) || !AreSingle(launch.outputs, 1)) return false;
  const Layout& output = LayoutIn(launch.outputs[0]);
  if (!IsComputable(output.type) || !IsDense(output.shape, output.strides)) return false;
  for (const Parameter& parameter : launch.inputs) {
    const Layout& input = LayoutIn(parameter);
    op::Shape merged;
    if (!IsComputable(input.type)) return false;
    const bool stretched =
        model.shapes == Shapes::kFirstInputStretched && &parameter == &launch.inputs[0];
    if (model.shapes != Shapes::kBroadcast && !stretched) continue;
    if (!op::BroadcastInferShape(input.shape, output.shape, merged) || merged != output.shape)
      return false;
  }
  if (LayoutIn(launch.inputs.back()).shape.GetShapeSize() == 0 && !launch.IsEmpty()) return false;
  const Layout& first = LayoutIn(launch.inputs[0]);
  return model.shapes != Shapes::kAsFirstInput ||
         (first.type == output.type && first.shape == output.shape &&
          IsDense(first.shape, first.strides));
}

}  // namespace

std::vector<Model>& Models() { return Immortal<std::vector<Model>>(); }

const Model* FindModel(const char* type) {
  for (const Model& model : Models()) {
    if (std::strcmp(model.type, type) == 0) return &model;
  }
  return nullptr;
}

const Model* ModelFor(const Launch& launch) {
  if (launch.route == Route::kNone) {
    const bool copies = CanCopy(LayoutIn(launch.inputs[0]).type, LayoutIn(launch.outputs[0]).type);
    return copies ? &kCopy : nullptr;
  }
  const Model* model = FindModel(launch.type);
  return model != nullptr && Fits(*model, launch) ? model : nullptr;
}

}  // namespace opcov::host
