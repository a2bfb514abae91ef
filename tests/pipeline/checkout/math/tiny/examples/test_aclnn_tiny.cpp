#include <cstdio>

extern "C" int Classify(int value);
extern "C" int Tile(int size, int cores);

int main() { std::puts(Classify(1) == 10 && Tile(8, 2) == 4 ? "[PASS] own" : "[FAIL] own"); }
