/* Commands and their options. One description of each drives the parser, the requests, --help and
 * the man page. */
#ifndef RT_CLI_ARGS_H
#define RT_CLI_ARGS_H

#include "base/error.h"

typedef enum {
    RT_FLAG,
    RT_TEXT,
    RT_TEXTS,  /* may be repeated */
    RT_CHOICE, /* one of the words in `value`, which '|' separates */
    RT_NUMBER,
    RT_INTEGER,
    RT_INTEGERS, /* separated by commas */
    RT_BYTES,    /* an integer, perhaps with K, M, G or T */
} rt_option_kind;

typedef struct {
    const char *name;
    rt_option_kind kind;
    const char *value; /* what the help calls its value */
    const char *field; /* the body field or query parameter that it becomes, if any */
    const char *help;
    char letter;
} rt_option;

enum { RT_MAX_GROUPS = 6 };

typedef struct rt_args rt_args;

typedef struct {
    const char *name;
    const char *summary;
    const char *description;
    const char *examples; /* one a line */
    const char *operands; /* as the help shows them */
    size_t least_operands, most_operands;
    const rt_option *groups[RT_MAX_GROUPS + 1]; /* each ends in a row with no name */
    /* An error of kind RT_ERROR_INVALID is a usage error. One with no message was already shown. */
    bool (*run)(const rt_args *args, rt_error *error);
} rt_command;

typedef struct {
    const rt_option *option;
    const char *text; /* "" for a flag */
} rt_argument;

struct rt_args {
    const rt_command *command;
    rt_argument *given;
    size_t given_count;
    char **operands;
    size_t operand_count;
    bool wants_help;
};

/* argv[0] is the command's name. Call rt_args_free whatever this returns. */
bool rt_args_parse(const rt_command *command, int argc, char **argv, rt_args *args,
                   rt_error *error);
void rt_args_free(rt_args *args);

/* The option's text, or NULL if it was not given. */
const char *rt_arg(const rt_args *args, const char *name);

/* Every value of a repeated option, ending in NULL. The caller frees the array. */
const char **rt_arg_list(const rt_args *args, const char *name);

/* Leaves *value as it is if the option was not given. */
bool rt_arg_size(const rt_args *args, const char *name, size_t least, size_t most, size_t *value,
                 rt_error *error);

/* Checks that an operand is a run's id. */
bool rt_run_id_parse(const char *text, size_t *id, rt_error *error);

/* The command's options in turn; NULL past the last. */
const rt_option *rt_command_option(const rt_command *command, size_t index);

#endif
