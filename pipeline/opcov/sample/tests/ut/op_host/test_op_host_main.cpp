#include <gtest/gtest.h>

#include "node.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return sample::LoadOperators(argv[0]) ? RUN_ALL_TESTS() : 1;
}
