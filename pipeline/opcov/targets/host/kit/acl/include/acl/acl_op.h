// Tests include this out of habit. host runs operators through aclnn only.
#pragma once

#include "acl/acl_rt.h"
