#include "server/http/token.h"

#include "base/file.h"
#include "base/read_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANDOM_BYTES = 24 };

/* Errors name the origin of the text, never the text. */
static bool parse(const char *text, const char *origin, rt_token *token, rt_error *error)
{
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    size_t length = 0;
    while (isgraph((unsigned char)text[length]))
        length++;
    const char *rest = text + length;
    if (length == 0 || length >= RT_TOKEN_SIZE || rest[strspn(rest, blanks)])
        return rt_fail(error, RT_ERROR_BAD_FILE,
                       "the token in %s must be one word of 1 to %d ASCII characters", origin,
                       RT_TOKEN_SIZE - 1);
    *token = (rt_token){0};
    memcpy(token->text, text, length);
    return true;
}

bool rt_token_from_environment(rt_token *token, rt_error *error)
{
    const char *text = getenv("REDTUNE_TOKEN");
    *token = (rt_token){0};
    return !text || !*text || parse(text, "$REDTUNE_TOKEN", token, error);
}

bool rt_token_read(const char *path, rt_token *token, rt_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & (S_IWGRP | S_IRWXO | S_IRGRP)))
        return rt_fail(error, RT_ERROR_IO,
                       "the token file %s is open to other users; `chmod 600` it, and replace the "
                       "token if they may have read it",
                       path);
    size_t size;
    char *text = rt_read_file(path, 4096, &size, error);
    bool ok = text && parse(text, path, token, error);
    free(text);
    return ok;
}

static bool create(const char *path, rt_error *error)
{
    unsigned char bytes[RANDOM_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return rt_fail(error, RT_ERROR_IO, "no random bytes for a token: %s", strerror(errno));
    rt_new_file file;
    if (!rt_new_file_open(&file, path, 0600, error))
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        fprintf(file.stream, "%02x", bytes[i]);
    fputc('\n', file.stream);
    return rt_new_file_commit(&file, error);
}

bool rt_token_read_or_create(const char *path, rt_token *token, rt_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        if (!create(path, error))
            return false;
    } else if (status.st_uid != geteuid() && status.st_uid != 0) {
        /* In a shared folder, someone could have planted a token that they know. */
        return rt_fail(error, RT_ERROR_IO, "the token file %s belongs to another user", path);
    }
    return rt_token_read(path, token, error);
}

bool rt_token_matches(const rt_token *token, const char *offered)
{
    size_t length = strnlen(offered, RT_TOKEN_SIZE);
    if (length == 0 || length == RT_TOKEN_SIZE)
        return false;
    /* The NUL is compared too, so a prefix does not pass. */
    volatile unsigned char difference = 0;
    for (size_t i = 0; i <= length; i++)
        difference |= (unsigned char)(token->text[i] ^ offered[i]);
    return difference == 0;
}
