// Its shorter path.
#include "ascendc/host_api/tiling/template_argument.h"
