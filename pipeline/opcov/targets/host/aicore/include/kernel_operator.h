// Ascend C on a CPU. These headers only check and erase types; library/ does the work, optimised.
#pragma once

#include "kernel_type.h"
#include "opcov/ascendc/arithmetic.h"
#include "opcov/ascendc/casts.h"
#include "opcov/ascendc/copies.h"
#include "opcov/ascendc/debugging.h"
#include "opcov/ascendc/instructions.h"
#include "opcov/ascendc/lists.h"
#include "opcov/ascendc/maths.h"
#include "opcov/ascendc/queues.h"
#include "opcov/ascendc/ranking.h"
#include "opcov/ascendc/rearranging.h"
#include "opcov/ascendc/reductions.h"
#include "opcov/ascendc/selection.h"
#include "opcov/ascendc/sorting.h"
#include "opcov/ascendc/synchronisation.h"
#include "opcov/ascendc/system.h"
#include "opcov/ascendc/utilities.h"

#if __NPU_ARCH__ == 3510
#include "opcov/ascendc/control.h"
#include "opcov/ascendc/random.h"
#include "opcov/ascendc/registers/arithmetic.h"
#include "opcov/ascendc/registers/casts.h"
#include "opcov/ascendc/registers/masks.h"
#include "opcov/ascendc/registers/rearranging.h"
#include "opcov/ascendc/registers/unaligned.h"
#include "opcov/ascendc/shaped_copies.h"
#include "opcov/ascendc/simt/casts.h"
#include "opcov/ascendc/simt/maths.h"
#include "opcov/ascendc/simt/threads.h"
#endif
