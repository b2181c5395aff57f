/* How fast this machine reads, for each cache level and thread count. */
#ifndef RT_TUNE_BANDWIDTH_H
#define RT_TUNE_BANDWIDTH_H

#include "tune/protocol.h"

/* Adds rows for the request's levels to the reply. The rows are kept for good, so a level is left
 * out if it could not be timed undisturbed, or does not fit in memory. */
void rt_measure_bandwidth(const rt_request *request, rt_status *status, rt_reply *reply);

#endif
