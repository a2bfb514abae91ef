# The faults that OPCOV_HOST_FAULT can seed, and the routes on which each can occur.
# The toolkit build takes the valid names from the `- name:` lines.
version: 1
operators:
  cumsum:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore, cube, aicpu]
    - name: unwritten
      description: The output is never written.
      routes: [aicore, cube, aicpu]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore, cube, aicpu]
    - name: ignore-exclusive
      description: Exclusive sums include the current element.
      routes: [aicore, aicpu]
    - name: ignore-reverse
      description: Reverse sums run forwards.
      routes: [aicore, aicpu]
    - name: wrong-axis
      description: The sum runs along the next axis.
      routes: [aicore, cube, aicpu]
    - name: lost-carry
      description: The running sum restarts after every 256 elements.
      routes: [aicore, cube, aicpu]
    - name: narrow-accumulator
      description: fp16 and bf16 are summed in 16 bits.
      routes: [aicore, cube]
  add:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: ignore-alpha
      description: alpha is taken to be 1.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
  polar:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore]
    - name: unwritten
      description: The output is never written.
      routes: [aicore]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore]
    - name: wrong-broadcast
      description: A broadcast input repeats its first element.
      routes: [aicore]
    - name: swapped-parts
      description: The real and imaginary parts change places.
      routes: [aicore]
    - name: conjugate
      description: The imaginary part has the wrong sign.
      routes: [aicore]
    - name: ignore-magnitude
      description: The magnitude is taken to be 1.
      routes: [aicore]
  celu_v3:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore]
    - name: unwritten
      description: The output is never written.
      routes: [aicore]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore]
    - name: ignore-alpha
      description: alpha is taken to be 1.
      routes: [aicore]
    - name: unscaled-exponent
      description: The exponent is not divided by alpha, as in ELU.
      routes: [aicore]
    - name: negative-zeroed
      description: Negative inputs give 0, as in ReLU.
      routes: [aicore]
  mul:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
    - name: ignore-factor
      description: The second factor is taken to be 1.
      routes: [aicore, aicpu]
    - name: lost-sign
      description: A negative result comes out positive.
      routes: [aicore, aicpu]
    - name: product-by-parts
      description: Real and imaginary parts are multiplied separately.
      routes: [aicore, aicpu]
  pow:
    - name: zeros
      description: The output is all zeros.
      routes: [aicore, aicpu]
    - name: unwritten
      description: The output is never written.
      routes: [aicore, aicpu]
    - name: last-element
      description: The last element of the output is wrong.
      routes: [aicore, aicpu]
    - name: wrong-broadcast
      description: A broadcast input repeats its first element.
      routes: [aicore, aicpu]
    - name: swapped-operands
      description: The base and the exponent change places.
      routes: [aicore, aicpu]
    - name: lost-sign
      description: A negative result comes out positive.
      routes: [aicore, aicpu]
    - name: whole-exponent
      description: The exponent loses its fraction.
      routes: [aicore, aicpu]
