extern "C" int Split(int size, int cores) {
  if (size == 0) {
    return 0;
  }
  return size / cores;
}
