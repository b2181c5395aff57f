#include "tune/operands.h"

#include "base/parallel.h"
#include "runtime/validators.h"
#include "tune/team.h"

#include <sys/mman.h>

/* Two cache lines, since some CPUs fetch them in pairs. */
enum { ALIGNMENT = 128, WORTH_THREADS = 1 << 16 };

size_t rt_operands_stride(size_t bytes)
{
    return rt_round_up(bytes, ALIGNMENT);
}

static size_t output_stride(const rt_problem *problem)
{
    size_t arrays = rt_ops[problem->op].output == RT_OUTPUT_PAIR ? 2 : 1;
    return arrays * rt_operands_stride(rt_output_bytes(problem));
}

size_t rt_operands_bytes(const rt_problem *problem, size_t copies)
{
    return copies * (rt_operands_stride(rt_input_bytes(problem)) + output_stride(problem));
}

static char *map(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

bool rt_operands_create(rt_operands *operands, const rt_problem *problem, size_t copies,
                        rt_error *error)
{
    *operands = (rt_operands){
        .call = {.problem = *problem,
                 .groups = 1,
                 .eps = 1e-5,
                 .cache_bytes = rt_validators_resources(rt_local_validators()).cache_bytes},
        .copies = copies,
        .input_stride = rt_operands_stride(rt_input_bytes(problem)),
        .output_stride = output_stride(problem)};
    operands->inputs = map(copies * operands->input_stride);
    operands->outputs = map(copies * operands->output_stride);
    if (!operands->inputs || !operands->outputs) {
        rt_operands_destroy(operands);
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory for %zu MiB of data",
                       rt_operands_bytes(problem, copies) >> 20);
    }
    rt_operands_rotate(operands, 0, &operands->call);
    return true;
}

void rt_operands_destroy(rt_operands *operands)
{
    if (operands->inputs)
        munmap(operands->inputs, operands->copies * operands->input_stride);
    if (operands->outputs)
        munmap(operands->outputs, operands->copies * operands->output_stride);
    *operands = (rt_operands){0};
}

typedef struct {
    char *to;
    const char *from;
} copying;

static void copy_range(const void *context, size_t begin, size_t end)
{
    const copying *copy = context;
    memcpy(copy->to + begin, copy->from + begin, end - begin);
}

void rt_operands_fill(rt_operands *operands, rt_data_kind kind, uint64_t seed, int threads)
{
    size_t stride = operands->input_stride;
    if (stride < WORTH_THREADS)
        threads = 1;
    rt_team_spread(threads);
    mprotect(operands->inputs, operands->copies * stride, PROT_READ | PROT_WRITE);
    rt_data_fill(operands->inputs, &operands->call.problem, kind, seed, threads);
    for (size_t i = 1; i < operands->copies; i++) {
        copying copy = {operands->inputs + i * stride, operands->inputs};
        rt_parallel_for(threads, stride, copy_range, &copy);
    }
    mprotect(operands->inputs, operands->copies * stride, PROT_READ);
    /* No warm-up call reaches the other copies' outputs, whose page faults must not be timed. */
    memset(operands->outputs + operands->output_stride, 0,
           (operands->copies - 1) * operands->output_stride);
}

void rt_operands_spoil_outputs(const rt_operands *operands)
{
    memset(operands->outputs, 0xff, operands->output_stride);
}

void rt_operands_rotate(const rt_operands *operands, size_t turn, rt_call *call)
{
    /* A prime step larger than any count visits every copy before it repeats one. */
    size_t copy = turn % operands->copies * 2654435761U % operands->copies;
    char *output = operands->outputs + copy * operands->output_stride;
    call->data = operands->inputs + copy * operands->input_stride;
    call->out = output;
    if (rt_ops[call->problem.op].output == RT_OUTPUT_PAIR)
        call->mean = output + operands->output_stride / 2;
}
