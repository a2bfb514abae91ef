#include <cstdio>

extern "C" int Classify(int value);

int main() { std::puts(Classify(2) == 20 ? "[PASS] second" : "[FAIL] second"); }
