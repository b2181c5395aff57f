#include "machine/proc.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

FILE *rt_proc_open(const char *folder, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

static double number_at(char *words, int position)
{
    char *rest, *word = strtok_r(words, " \t", &rest);
    for (; word && position > 0; position--)
        word = strtok_r(NULL, " \t", &rest);
    return word && isdigit((unsigned char)*word) ? (double)strtoull(word, NULL, 10) : NAN;
}

double rt_proc_number(const char *folder, const char *name, const char *label, int position)
{
    FILE *file = rt_proc_open(folder, name);
    if (!file)
        return NAN;
    double number = NAN;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            number = number_at(line + strlen(label), position);
            break;
        }
    }
    fclose(file);
    return number;
}
