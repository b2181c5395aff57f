/* Private to src/server: whole shelves for the ops and dtypes that a daemon is often asked about,
 * under plain conditions. They are built in the background; until one is ready and up to date,
 * /v1/best asks the database, and gives the same answer. */
#ifndef RT_SERVER_SHELVES_H
#define RT_SERVER_SHELVES_H

#include "server/shelf.h"

typedef struct rt_shelves rt_shelves;

rt_shelves *rt_shelves_new(rt_api *api);
void rt_shelves_free(rt_shelves *shelves);

/* NULL if there is none yet. Release it after use. */
rt_shelf *rt_shelves_take(rt_shelves *shelves, rt_op op, redtune_dtype dtype);

/* Call it after adding results. Those of other processes are noticed within half a millisecond. */
void rt_shelves_recheck(rt_shelves *shelves);

#endif
