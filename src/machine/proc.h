/* The small text files of /proc and /sys. */
#ifndef RT_MACHINE_PROC_H
#define RT_MACHINE_PROC_H

#include <stdio.h>

FILE *rt_proc_open(const char *folder, const char *name);

/* Word `position` (from 0) after `label` on the first line that starts with it. NaN if the file or
 * the line is missing, or if the word is no whole number of 0 or more, such as "max" or "-1". */
double rt_proc_number(const char *folder, const char *name, const char *label, int position);

#endif
