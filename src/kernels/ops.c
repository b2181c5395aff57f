#include "kernels/ops.h"

#define OP_INFO(id, name, output, exact, cost) {#name, RT_OUTPUT_##output, exact, cost},
const rt_op_info rt_ops[RT_OP_COUNT] = {RT_OPS(OP_INFO)};

const rt_dtype_info rt_dtypes[RT_DTYPE_COUNT] = {
    [REDTUNE_F32] = {"f32", 4, 0x1p-23},
    [REDTUNE_F64] = {"f64", 8, 0x1p-52},
    [REDTUNE_F16] = {"f16", 2, 0x1p-10},
    [REDTUNE_BF16] = {"bf16", 2, 0x1p-7},
};

redtune_dtype rt_result_dtype(const rt_problem *problem)
{
    bool keeps_type = problem->dtype == REDTUNE_F64 || rt_ops[problem->op].output == RT_OUTPUT_MAP;
    return keeps_type ? problem->dtype : REDTUNE_F32;
}

size_t rt_output_bytes(const rt_problem *problem)
{
    size_t outputs = problem->shape.outer * problem->shape.inner;
    switch (rt_ops[problem->op].output) {
    case RT_OUTPUT_MAP:
        return rt_input_bytes(problem);
    case RT_OUTPUT_INDEX:
        return outputs * sizeof(int64_t);
    default:
        return outputs * rt_dtypes[rt_result_dtype(problem)].size;
    }
}
