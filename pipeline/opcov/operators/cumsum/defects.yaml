# What reading the source adds to a defect. The report shows one only where a run reproduces it.
format: 1
defects:
  - title: 浮点 tiling 对合法输入除零，进程崩溃
    line: splitLen % ubPara.ubFactor
    cause: >-
      `RNGreaterClBorrowM` 先按整个 UB 判定累加轴可以全载，随后却按扣除 16.5 KB 扫描缓冲区的容量计算一次能载入几组。数据量落在两个容量之间时，`mMaxForFullUb` 向下取整为 0，作为切分因子传入 `DoUbSplit` 后成为除数。
    remedy: 两处使用同一个容量，并让 `DoUbSplit` 拒绝为 0 的切分因子。上游的 v9.1.0 已改为两处都用 `ubSize_`。
