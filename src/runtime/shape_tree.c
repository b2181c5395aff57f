#include "runtime/shape_tree.h"

#include "base/random.h"
#include "runtime/nearest.h"

#include <math.h>

/* Logarithms are in fixed point, to the base RT_NEAR_RATIO. Rounding them must not put a shape at
 * exactly that ratio out of reach. */
enum { ONE = 1 << 24, REACH = ONE + RT_AXES };

static int32_t logarithm(size_t extent)
{
    return (int32_t)(log2((double)extent) * (ONE / log2(RT_NEAR_RATIO)) + 0.5);
}

rt_shape_node rt_shape_node_of(const rt_shape *shape, uint32_t label)
{
    return (rt_shape_node){
        .at = {logarithm(shape->outer), logarithm(shape->length), logarithm(shape->inner)},
        .label = label,
    };
}

static void swap(rt_shape_node *a, rt_shape_node *b)
{
    rt_shape_node kept = *a;
    *a = *b;
    *b = kept;
}

static int64_t rank(const rt_shape_node *node, int axis)
{
    return (int64_t)node->at[axis] << 32 | node->label;
}

/* Quickselect: puts the median in the middle, with the lower nodes before it. */
static void split(rt_shape_node *nodes, size_t count, int axis, uint64_t *random)
{
    size_t middle = count / 2;
    for (size_t begin = 0, end = count; end - begin > 1;) {
        swap(&nodes[begin + rt_random(random) % (end - begin)], &nodes[end - 1]);
        int64_t pivot = rank(&nodes[end - 1], axis);
        size_t place = begin;
        for (size_t i = begin; i < end - 1; i++)
            if (rank(&nodes[i], axis) < pivot)
                swap(&nodes[i], &nodes[place++]);
        swap(&nodes[place], &nodes[end - 1]);
        if (place == middle)
            return;
        if (place < middle)
            begin = place + 1;
        else
            end = place;
    }
}

static void build(rt_shape_node *nodes, size_t count, uint64_t *random)
{
    if (count == 0)
        return;
    int32_t low[RT_AXES], high[RT_AXES];
    int widest = 0;
    for (int axis = 0; axis < RT_AXES; axis++) {
        low[axis] = high[axis] = nodes[0].at[axis];
        for (size_t i = 1; i < count; i++) {
            int32_t at = nodes[i].at[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
        if (high[axis] - low[axis] > high[widest] - low[widest])
            widest = axis;
    }
    split(nodes, count, widest, random);
    size_t middle = count / 2;
    for (int axis = 0; axis < RT_AXES; axis++) {
        nodes[middle].low[axis] = low[axis];
        nodes[middle].high[axis] = high[axis];
    }
    build(nodes, middle, random);
    build(nodes + middle + 1, count - middle - 1, random);
}

void rt_shape_tree_build(rt_shape_node *nodes, size_t count)
{
    uint64_t random = count;
    build(nodes, count, &random);
}

typedef struct {
    rt_shape_node target;
    const rt_shape_node *best;
    int64_t distance;
} search;

#define FAR INT64_MAX

/* From the target to the nearest point of a box. */
static int64_t distance_to(const search *state, const int32_t *low, const int32_t *high)
{
    int64_t growth = 0, shrinkage = 0;
    for (int axis = 0; axis < RT_AXES; axis++) {
        int32_t at = state->target.at[axis];
        growth += at < low[axis] ? low[axis] - at : 0;
        shrinkage += at > high[axis] ? at - high[axis] : 0;
    }
    return growth > REACH || shrinkage > REACH ? FAR : growth + shrinkage;
}

static int64_t distance_to_range(const search *state, const rt_shape_node *nodes, size_t count)
{
    return count ? distance_to(state, nodes[count / 2].low, nodes[count / 2].high) : FAR;
}

static void visit(search *state, const rt_shape_node *nodes, size_t count)
{
    const rt_shape_node *node = &nodes[count / 2];
    int64_t distance = distance_to(state, node->at, node->at);
    if (distance < state->distance ||
        (distance == state->distance && (!state->best || node->label < state->best->label))) {
        state->best = node;
        state->distance = distance;
    }
    const rt_shape_node *halves[2] = {nodes, node + 1};
    size_t counts[2] = {count / 2, count - count / 2 - 1};
    int64_t bounds[2] = {distance_to_range(state, halves[0], counts[0]),
                         distance_to_range(state, halves[1], counts[1])};
    for (int turn = 0, half = bounds[1] < bounds[0]; turn < 2; turn++, half = !half)
        if (bounds[half] <= state->distance)
            visit(state, halves[half], counts[half]);
}

const rt_shape_node *rt_shape_tree_nearest(const rt_shape_node *nodes, size_t count,
                                           const rt_shape *shape)
{
    if (count == 0)
        return NULL;
    search state = {rt_shape_node_of(shape, 0), NULL, FAR - 1};
    visit(&state, nodes, count);
    return state.best;
}
