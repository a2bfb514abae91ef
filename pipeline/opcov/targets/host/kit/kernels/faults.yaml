# The faults that OPCOV_HOST_FAULT can seed, and the routes on which each can occur.
# `title` is for the contest report.
version: 1
operators:
  cumsum:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore, cube, aicpu]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore, cube, aicpu]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore, cube, aicpu]
    - name: ignore-exclusive
      title: 忽略 exclusive
      description: Exclusive sums include the current element.
      routes: [aicore, aicpu]
    - name: ignore-reverse
      title: 忽略 reverse
      description: Reverse sums run forwards.
      routes: [aicore, aicpu]
    - name: wrong-axis
      title: 沿错误的轴计算
      description: The sum runs along the next axis.
      routes: [aicore, cube, aicpu]
    - name: lost-carry
      title: 长序列在分块处丢失进位
      description: The running sum restarts after every 256 elements.
      routes: [aicore, cube, aicpu]
    - name: narrow-accumulator
      title: fp16、bf16 用 16 位累加
      description: fp16 and bf16 are summed in 16 bits.
      routes: [aicore, cube]
  add:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: ignore-alpha
      title: 忽略 alpha
      description: alpha is taken to be 1.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      title: 广播错误
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
  polar:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore]
    - name: wrong-broadcast
      title: 广播错误
      description: A broadcast input repeats its first element.
      routes: [aicore]
    - name: swapped-parts
      title: 实部与虚部互换
      description: The real and imaginary parts change places.
      routes: [aicore]
    - name: conjugate
      title: 虚部符号错误
      description: The imaginary part has the wrong sign.
      routes: [aicore]
    - name: ignore-magnitude
      title: 忽略模长
      description: The magnitude is taken to be 1.
      routes: [aicore]
  celu_v3:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore]
    - name: ignore-alpha
      title: 忽略 alpha
      description: alpha is taken to be 1.
      routes: [aicore]
    - name: unscaled-exponent
      title: 指数未除以 alpha
      description: The exponent is not divided by alpha, as in ELU.
      routes: [aicore]
    - name: negative-zeroed
      title: 负输入被置零
      description: Negative inputs give 0, as in ReLU.
      routes: [aicore]
  mul:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      title: 广播错误
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
    - name: ignore-factor
      title: 忽略第二个因子
      description: The second factor is taken to be 1.
      routes: [aicore, aicpu]
    - name: lost-sign
      title: 负的结果丢失符号
      description: A negative result comes out positive.
      routes: [aicore, aicpu]
    - name: product-by-parts
      title: 实部与虚部分别相乘
      description: Real and imaginary parts are multiplied separately.
      routes: [aicore, aicpu]
  pow:
    - name: zeros
      title: 输出全为零
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      title: 输出未被写入
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      title: 最后一个元素错误
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      title: 广播错误
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
    - name: swapped-operands
      title: 底数与指数互换
      description: The base and the exponent change places.
      routes: [aicore, aicpu]
    - name: lost-sign
      title: 负的结果丢失符号
      description: A negative result comes out positive.
      routes: [aicore, aicpu]
    - name: whole-exponent
      title: 指数丢失小数部分
      description: The exponent loses its fraction.
      routes: [aicore, aicpu]
