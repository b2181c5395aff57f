/* Private to src/store: the file system around the database. */
#ifndef RT_STORE_DISK_H
#define RT_STORE_DISK_H

#include "base/error.h"

#include <stdint.h>

/* Makes the file and its folders, private to the user, unless it exists. */
bool rt_disk_create(const char *path, rt_error *error);

/* Says why a file beside or under that path could not be written, from errno. Returns false. */
bool rt_disk_fail(const char *path, rt_error *error);

/* The name of the network file system that holds path, or NULL. */
const char *rt_disk_network(const char *path);

/* The size of the file named path + suffix; -1 if there is none. */
int64_t rt_disk_size(const char *path, const char *suffix);

/* Locks are bytes of the file DATABASE-lock. They belong to a descriptor, and the kernel drops them
 * when their process dies. */
enum { RT_LOCK_WRITER, RT_LOCK_DAEMON, RT_LOCK_RUNS /* + the id of a command's run */ };

/* Returns the descriptor, or -1 with errno set. */
int rt_lock_open(const char *database, bool create);

/* On failure errno is EAGAIN if the lock stayed taken. */
bool rt_lock_take(int file, int64_t lock, int timeout_ms);
void rt_lock_drop(int file, int64_t lock);

/* Whether another descriptor holds it. */
bool rt_lock_is_taken(int file, int64_t lock);

#endif
