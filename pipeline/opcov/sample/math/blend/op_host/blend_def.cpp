// out = first + weight * (second - first). The build generates aclnnBlend from this.
#include "register/op_def_registry.h"

namespace ops {

class Blend : public OpDef {
 public:
  explicit Blend(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16};
    const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
    Input("first").ParamType(REQUIRED).DataType(types).Format(formats).AutoContiguous();
    Input("second").ParamType(REQUIRED).DataType(types).Format(formats).AutoContiguous();
    Output("out").ParamType(REQUIRED).DataType(types).Format(formats);
    Attr("weight").AttrType(OPTIONAL).Float(0.5);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Blend);

}  // namespace ops
