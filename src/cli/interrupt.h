/* Ctrl-C, SIGTERM and SIGHUP as a request to wind up. A second Ctrl-C ends the program at once. */
#ifndef RT_CLI_INTERRUPT_H
#define RT_CLI_INTERRUPT_H

#include <stdbool.h>

void rt_interrupt_catch(void);
bool rt_interrupted(void);

/* Sleeps, for ever if seconds is negative. False if an interrupt cut it short or came before. */
bool rt_sleep(double seconds);

/* Sleeps before the given retry, counted from 0: about twice as long each time, up to half a
 * minute, and at random so that many clients do not come back together. */
bool rt_back_off(unsigned retry);

#endif
