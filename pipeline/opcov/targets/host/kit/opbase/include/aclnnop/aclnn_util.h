#pragma once

#ifndef ACLNN_API
#define ACLNN_API __attribute__((visibility("default")))
#endif
