/* A k-d tree over the logarithms of shapes, which finds the nearest as runtime/nearest.h defines
 * it. The tree is implicit: the middle node of a range splits it. */
#ifndef RT_RUNTIME_SHAPE_TREE_H
#define RT_RUNTIME_SHAPE_TREE_H

#include "kernels/ops.h"

enum { RT_AXES = 3 };

typedef struct {
    int32_t at[RT_AXES];
    int32_t low[RT_AXES], high[RT_AXES]; /* the tight box around the node's range */
    uint32_t label;                      /* the owner's, and distinct; the lowest wins a tie */
} rt_shape_node;

rt_shape_node rt_shape_node_of(const rt_shape *shape, uint32_t label);

/* Reorders the nodes into a tree. */
void rt_shape_tree_build(rt_shape_node *nodes, size_t count);

/* NULL if none is near. */
const rt_shape_node *rt_shape_tree_nearest(const rt_shape_node *nodes, size_t count,
                                           const rt_shape *shape);

#endif
