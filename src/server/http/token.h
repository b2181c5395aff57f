/* The secret that a request must carry to change anything. */
#ifndef RT_SERVER_HTTP_TOKEN_H
#define RT_SERVER_HTTP_TOKEN_H

#include "base/error.h"

enum { RT_TOKEN_SIZE = 256 };

/* Added to a database's path to name the file that keeps its daemon's token. */
#define RT_TOKEN_SUFFIX ".token"

/* Padded with zeros. All zeros is no token, and matches nothing. */
typedef struct {
    char text[RT_TOKEN_SIZE];
} rt_token;

/* From $REDTUNE_TOKEN; no token if that is unset or empty. */
bool rt_token_from_environment(rt_token *token, rt_error *error);

/* Refuses a file that other users can read or write. */
bool rt_token_read(const char *path, rt_token *token, rt_error *error);

/* Like rt_token_read, but first makes the file, with a random token, if there is none. */
bool rt_token_read_or_create(const char *path, rt_token *token, rt_error *error);

/* Takes a time that depends on neither the token nor how much of it was guessed. */
bool rt_token_matches(const rt_token *token, const char *offered);

#endif
