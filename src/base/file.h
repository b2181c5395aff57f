/* Writes a file under another name and renames it, so that no reader ever sees half of it. */
#ifndef RT_BASE_FILE_H
#define RT_BASE_FILE_H

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    FILE *stream;
    char *path, *temporary;
} rt_new_file;

/* A new file gets mode, less the umask; one that exists keeps its own. A symbolic link is followed,
 * and a device or pipe is written in place. On success, end with commit or abandon. */
bool rt_new_file_open(rt_new_file *file, const char *path, mode_t mode, rt_error *error);

/* Syncs and renames. If that or any write to the stream failed, the old file stays as it was. */
bool rt_new_file_commit(rt_new_file *file, rt_error *error);
void rt_new_file_abandon(rt_new_file *file);

#endif
