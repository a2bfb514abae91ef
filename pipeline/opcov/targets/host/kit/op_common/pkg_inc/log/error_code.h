#pragma once

namespace Ops::Base {

enum ViewErrorCode { VECTOR_INNER_ERROR = 89999, CUBE_INNER_ERROR = 69999 };

}  // namespace Ops::Base
