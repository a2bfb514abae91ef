// y = x / 2. The build generates aclnnHalve from this.
#include "register/op_def_registry.h"

namespace ops {

class Halve : public OpDef {
 public:
  explicit Halve(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Halve);

}  // namespace ops
