// The kernel's inputs, outputs and attributes.
#include "register/op_def_registry.h"

namespace ops {

class MinMax : public OpDef {
 public:
  explicit MinMax(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32};
    const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
    Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
    Output("min").ParamType(REQUIRED).DataType(types).Format(formats);
    Output("max").ParamType(REQUIRED).DataType(types).Format(formats);
    Attr("axes").AttrType(REQUIRED).ListInt();
    Attr("keep_dims").AttrType(OPTIONAL).Bool(false);
    AICore().AddConfig("ascend950");
  }
};

OP_ADD(MinMax);

}  // namespace ops
