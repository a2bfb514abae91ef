// Runs an operator's shape inference.
#pragma once

#include "graph/ge_error_codes.h"
#include "infershape_context_faker.h"

void ExecuteTestCase(gert::InfershapeContextPara& para, ge::graphStatus status,
                     const std::vector<std::vector<int64_t>>& shapes = {});
