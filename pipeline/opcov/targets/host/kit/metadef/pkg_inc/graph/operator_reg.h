// The prototype of a graph node, which some tiling headers include. Only the graph engine reads
// it, so here it is a function that nothing calls.
#pragma once

#include "graph/operator.h"

namespace opcov::host {

struct Prototype {
  Prototype Next() const { return {}; }
};

}  // namespace opcov::host

#define REG_OP(Name)            \
  inline void Declare##Name() { \
    opcov::host::Prototype {}
#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
#define OP_END_FACTORY_REG(Name) \
  Next();                        \
  }
