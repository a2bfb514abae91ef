#pragma once

#include "platform/soc_spec.h"
#include "register/op_impl_registry.h"

namespace Ops::Base {

// Whether the chip's vector unit works on registers, as arch35 kernels need.
bool IsRegbaseSocVersion(const gert::PlatformContext* context);

const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
