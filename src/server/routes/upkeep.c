/* POST /v1/prune and /v1/backup */
#include "server/routes.h"
#include "server/stream.h"
#include "store/trials.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PRUNE_DAYS = 30, SECONDS_A_DAY = 86400, YIELD_US = 3000 };

void rt_post_prune(rt_exchange *x)
{
    char until[RT_TIME_SIZE];
    double days = rt_member_real(x->body, "older_than_days", DEFAULT_PRUNE_DAYS);
    rt_pruning pruning = {.until = rt_time_format(-days * SECONDS_A_DAY, until),
                          .keep_current = rt_member_flag(x->body, "keep_current"),
                          .dry_run = rt_member_flag(x->body, "dry_run")};
    int64_t freed = 0;
    while (pruning.dry_run ? rt_reading(x) : rt_writing(x)) {
        freed += rt_db_bytes(x->db);
        bool has_more = rt_trials_prune(x->db, &pruning);
        freed -= rt_db_bytes(x->db);
        if (!rt_conclude(x) || !has_more)
            break;
        usleep(YIELD_US); /* the writer's lock is not fair */
    }
    rt_json_object(&x->out, NULL);
    rt_json_int(&x->out, "trials", pruning.trials);
    rt_json_int(&x->out, "runs", pruning.runs);
    rt_json_int(&x->out, "freed_bytes", freed > 0 ? freed : 0);
    rt_json_bool(&x->out, "dry_run", pruning.dry_run);
    rt_json_end_object(&x->out);
}

typedef struct {
    rt_stream stream;
    int file;
} file_stream;

static bool refill(rt_stream *stream, rt_error *error)
{
    char buffer[RT_BATCH_BYTES];
    ssize_t size = read(((file_stream *)stream)->file, buffer, sizeof buffer);
    if (size < 0)
        return rt_fail(error, RT_ERROR_IO, "cannot read the backup: %s", strerror(errno));
    rt_text_add_bytes(&stream->out.text, buffer, (size_t)size);
    stream->ended = size == 0;
    return true;
}

static void release(rt_stream *stream)
{
    close(((file_stream *)stream)->file);
}

/* The copy is made beside the database, since /tmp may be memory, and has no name while it is sent.
 */
void rt_post_backup(rt_exchange *x)
{
    char *path;
    if (asprintf(&path, "%s-copy-%d", x->api->database, gettid()) < 0) {
        rt_refuse(x, RT_ERROR_MEMORY, NULL, "out of memory");
        return;
    }
    if (rt_api_backup(x->api, path, &x->error)) {
        file_stream copy = {{.refill = refill, .release = release},
                            open(path, O_RDONLY | O_CLOEXEC)};
        unlink(path);
        rt_respond_with_stream(x, &copy.stream, sizeof copy, "application/vnd.sqlite3",
                               "redtune.db");
    }
    free(path);
}
