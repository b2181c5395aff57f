/* DATABASE.url says where the database's daemon listens. The daemon keeps the file locked, so one
 * that a crash left behind is not believed. */
#ifndef RT_CLI_WHEREABOUTS_H
#define RT_CLI_WHEREABOUTS_H

#include "base/error.h"

/* Returns the descriptor to hand to rt_whereabouts_withdraw, or -1. */
int rt_whereabouts_publish(const char *database, const char *url, rt_error *error);
void rt_whereabouts_withdraw(const char *database, int held);

/* The URL of the running daemon, with no slash at the end, from malloc; NULL if there is none. */
char *rt_whereabouts_find(const char *database);

#endif
