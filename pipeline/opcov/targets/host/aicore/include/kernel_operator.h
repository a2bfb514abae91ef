// Ascend C on a CPU. These headers only check and erase types; library/ does the work, optimised.
#pragma once

#include "opcov/ascendc/arithmetic.h"
#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/copies.h"
#include "opcov/ascendc/queues.h"
#include "opcov/ascendc/synchronisation.h"
#include "opcov/ascendc/system.h"
