// input * (cos(angle) + i sin(angle)), with broadcasting.
void Reference(const Call& call, Checker& check) {
  const Tensor &input = call["input"], &angle = call["angle"];
  Cursor in_input = input.BroadcastTo(check.shape), in_angle = angle.BroadcastTo(check.shape);
  for (int64_t index = 0; index < check.count; ++index) {
    const double radius = input.At(in_input.Next()).re, turn = angle.At(in_angle.Next()).re;
    // A few roundings, and a range reduction whose error grows with the angle.
    const double slack = Abs(radius) * (8 + 2 * Abs(turn)) * kSingle.unit_roundoff + FLT_MIN;
    check.Expect(index, {{radius * std::cos(turn), radius * std::sin(turn)}, slack});
  }
}
