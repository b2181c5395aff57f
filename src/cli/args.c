#include "cli/args.h"

#include "cli/must.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MAX_OPTIONS = 40, FIRST_OPTION = 256, MAX_DIGITS = 16 };

const rt_option *rt_command_option(const rt_command *command, size_t index)
{
    for (const rt_option *const *group = command->groups; *group; group++)
        for (const rt_option *option = *group; option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

/* What follows a whole number at the start of text; NULL if there is none. */
static const char *after_integer(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= MAX_DIGITS ? text + digits : NULL;
}

static bool parse_size(const char *text, bool with_unit, size_t *value)
{
    static const char units[] = "KMGT";
    const char *rest = after_integer(text);
    if (!rest)
        return false;
    *value = strtoull(text, NULL, 10);
    if (!*rest)
        return true;
    const char *unit = with_unit ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    return unit &&
           (!rest[1] || strcasecmp(rest + 1, "B") == 0 || strcasecmp(rest + 1, "iB") == 0) &&
           !__builtin_mul_overflow(*value, (size_t)1 << (10 * (unit - units + 1)), value);
}

static bool is_integers(const char *text)
{
    while ((text = after_integer(text)) && *text == ',')
        text += 1 + strspn(text + 1, " ");
    return text && !*text;
}

static bool is_choice(const char *text, const char *choices)
{
    size_t length = strlen(text);
    for (const char *word = choices;; word++) {
        const char *end = strchrnul(word, '|');
        if ((size_t)(end - word) == length && strncasecmp(word, text, length) == 0)
            return true;
        if (!*(word = end))
            return false;
    }
}

/* NULL if the text suits the option, else what it should have been. */
static const char *expectation(const rt_option *option, const char *text)
{
    size_t size;
    char *end;
    switch (option->kind) {
    case RT_FLAG:
        return NULL;
    case RT_CHOICE:
        return is_choice(text, option->value) ? NULL : option->value;
    case RT_NUMBER:
        return isfinite(strtod(text, &end)) && *text && !*end ? NULL : "a number, such as 2.5";
    case RT_INTEGER:
        return parse_size(text, false, &size) ? NULL : "a whole number";
    case RT_INTEGERS:
        return is_integers(text) ? NULL : "whole numbers, such as 1,2,4";
    case RT_BYTES:
        return parse_size(text, true, &size) ? NULL : "a size, such as 512M or 8G";
    default:
        return *text ? NULL : "a value";
    }
}

static bool add(rt_args *args, const rt_option *option, char *text, rt_error *error)
{
    const char *expected = expectation(option, text);
    if (expected)
        return rt_fail(error, RT_ERROR_INVALID, "--%s takes %s, not '%s'", option->name, expected,
                       text);
    if (option->kind != RT_TEXTS && option->kind != RT_FLAG && rt_arg(args, option->name))
        return rt_fail(error, RT_ERROR_INVALID, "--%s was given twice", option->name);
    for (char *at = text; option->kind == RT_CHOICE && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    args->given[args->given_count++] = (rt_argument){option, text ? text : ""};
    return true;
}

/* getopt_long's code for an option is its letter, or its position past FIRST_OPTION. */
static const rt_option *option_of(const rt_command *command, int code)
{
    const rt_option *option;
    for (int i = 0; (option = rt_command_option(command, (size_t)i)); i++)
        if (code && (code == option->letter || code == FIRST_OPTION + i))
            break;
    return option;
}

static bool explain(const rt_command *command, const char *word, rt_error *error)
{
    const rt_option *option = option_of(command, optopt);
    if (option && option->kind == RT_FLAG)
        return rt_fail(error, RT_ERROR_INVALID, "--%s takes no value", option->name);
    if (option)
        return rt_fail(error, RT_ERROR_INVALID, "--%s needs a value: %s", option->name,
                       option->value);
    const char letter[] = {'-', (char)optopt, '\0'};
    word = optopt ? letter : word;
    rt_error_set(error, RT_ERROR_INVALID, "unknown option '%.*s'; %s takes",
                 (int)rt_min(strcspn(word, "="), 40), word, command->name);
    for (size_t i = 0; (option = rt_command_option(command, i)); i++)
        rt_error_append(error, "%s --%s", i ? "," : "", option->name);
    return false;
}

static bool check_operands(const rt_args *args, rt_error *error)
{
    const rt_command *command = args->command;
    if (args->operand_count > command->most_operands)
        return rt_fail(error, RT_ERROR_INVALID, "unexpected argument '%s'",
                       args->operands[command->most_operands]);
    return args->operand_count >= command->least_operands ||
           rt_fail(error, RT_ERROR_INVALID, "%s needs %s", command->name, command->operands);
}

bool rt_args_parse(const rt_command *command, int argc, char **argv, rt_args *args, rt_error *error)
{
    *args = (rt_args){.command = command};
    args->given = rt_must(calloc((size_t)argc, sizeof *args->given));
    struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    const rt_option *option;
    for (size_t i = 0; i < MAX_OPTIONS && (option = rt_command_option(command, i)); i++) {
        int has_value = option->kind == RT_FLAG ? no_argument : required_argument;
        table[i + 1] = (struct option){option->name, has_value, NULL, FIRST_OPTION + (int)i};
        if (option->letter)
            sprintf(strchr(letters, '\0'), "%c%s", option->letter, has_value ? ":" : "");
    }
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == 'h')
            return args->wants_help = true;
        if (!(option = option_of(command, code)))
            return explain(command, argv[optind - 1], error);
        if (!add(args, option, optarg, error))
            return false;
    }
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    return check_operands(args, error);
}

void rt_args_free(rt_args *args)
{
    free(args->given);
}

const char *rt_arg(const rt_args *args, const char *name)
{
    for (size_t i = 0; i < args->given_count; i++)
        if (strcmp(args->given[i].option->name, name) == 0)
            return args->given[i].text;
    return NULL;
}

const char **rt_arg_list(const rt_args *args, const char *name)
{
    const char **list = rt_must(calloc(args->given_count + 1, sizeof *list));
    for (size_t i = 0, count = 0; i < args->given_count; i++)
        if (strcmp(args->given[i].option->name, name) == 0)
            list[count++] = args->given[i].text;
    return list;
}

bool rt_arg_size(const rt_args *args, const char *name, size_t least, size_t most, size_t *value,
                 rt_error *error)
{
    const char *text = rt_arg(args, name);
    return !text || (parse_size(text, true, value) && *value >= least && *value <= most) ||
           rt_fail(error, RT_ERROR_INVALID, "--%s takes %zu to %zu, not '%s'", name, least, most,
                   text);
}

bool rt_run_id_parse(const char *text, size_t *id, rt_error *error)
{
    return (parse_size(text, false, id) && *id > 0) ||
           rt_fail(error, RT_ERROR_INVALID, "'%s' is not a run's number; `redtune runs` lists them",
                   text);
}
