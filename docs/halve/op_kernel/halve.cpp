#include "halve_tiling_data.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void halve(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(HalveTiling);
  GET_TILING_DATA(data, tiling);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, kTile * sizeof(float));
  pipe.InitBuffer(outputs, 1, kTile * sizeof(float));

  for (int64_t tile = GetBlockIdx(); tile < data.tiles; tile += GetBlockNum()) {
    const uint32_t count = tile == data.tiles - 1 ? data.lastTile : kTile;
    const DataCopyExtParams exactly{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopyPad(in, from[tile * kTile], exactly, DataCopyPadExtParams<float>());
    inputs.EnQue(in);

    in = inputs.DeQue<float>();
    LocalTensor<float> out = outputs.AllocTensor<float>();
    Muls(out, in, 0.5f, count);
    outputs.EnQue(out);
    inputs.FreeTensor(in);

    out = outputs.DeQue<float>();
    DataCopyPad(to[tile * kTile], out, exactly);
    outputs.FreeTensor(out);
  }
}
