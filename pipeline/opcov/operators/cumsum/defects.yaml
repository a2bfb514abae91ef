# What reading the source adds to a defect. The report shows one only where the run reproduces it
# and the measured sources hold its `line` and `evidence`.
format: 1
defects:
  - title: 浮点 tiling 对合法输入除零
    line: splitLen % ubPara.ubFactor
    check: integer-divide-by-zero
    caller: RNGreaterClBorrowM
    evidence:
      - rMaxForFullUb = MaxForFullUb(ubSize_,
      - mMaxForFullUb = MaxForFullUb(ubSize_ - UB_SS_BUFFER_SIZE
    cause: >-
      `RNGreaterClBorrowM` 先按整个 UB 判定累加轴可以全载，随后却按扣除扫描缓冲区的容量计算一次能载入几组。数据量落在两个容量之间时，`mMaxForFullUb` 向下取整为 0，作为切分因子传入 `DoUbSplit` 后成为除数。
    remedy: 两处使用同一个容量，并让 `DoUbSplit` 拒绝为 0 的切分因子。
