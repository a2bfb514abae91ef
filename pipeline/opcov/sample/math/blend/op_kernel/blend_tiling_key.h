// The tiling key stands for the kernel's template argument: whether it widens float16 to float.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Blend, ASCENDC_TPL_BOOL_DECL(kWidens, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(kWidens, 0, 1)));
