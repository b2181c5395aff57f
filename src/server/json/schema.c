/* Knows only the keywords that the request schemas use. It recurses as deep as a schema nests. */
#include "server/json/schema.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const cJSON *schemas; /* lives as long as the process */

static void load_schemas(void)
{
    static cJSON *document;
    rt_error ignored;
    document = rt_json_parse(rt_openapi_file->data, rt_openapi_file->size, &ignored);
    schemas = rt_member(rt_member(document, "components"), "schemas");
}

typedef struct {
    char *field;
    rt_error *error;
} checker;

static bool check(checker *self, const cJSON *schema, const cJSON *value);

static const char *subject(const checker *self)
{
    return self->field[0] ? self->field : "the body";
}

static bool is_of_type(const cJSON *value, const char *type)
{
    if (cJSON_IsNumber(value)) {
        double number = value->valuedouble;
        return (strcmp(type, "number") == 0 && isfinite(number)) ||
               (strcmp(type, "integer") == 0 && number == floor(number) && fabs(number) < 0x1p53);
    }
    return strcmp(type, cJSON_IsString(value)   ? "string"
                        : cJSON_IsObject(value) ? "object"
                        : cJSON_IsArray(value)  ? "array"
                        : cJSON_IsBool(value)   ? "boolean"
                                                : "null") == 0;
}

static bool check_type(checker *self, const cJSON *types, const cJSON *value)
{
    const cJSON *first = cJSON_IsArray(types) ? types->child : types;
    for (const cJSON *type = first; type; type = first == types ? NULL : type->next)
        if (is_of_type(value, type->valuestring))
            return true;
    const char *name = first ? first->valuestring : "null";
    return rt_fail(self->error, RT_ERROR_INVALID, "%s must be %s %s%s", subject(self),
                   strchr("aio", name[0]) ? "an" : "a", name,
                   strcmp(name, "integer") == 0 && cJSON_IsNumber(value) ? " below 2^53" : "");
}

static bool check_choice(checker *self, const cJSON *choices, const cJSON *value)
{
    if (!choices)
        return true;
    RT_EACH (choice, choices)
        if (cJSON_Compare(choice, value, true))
            return true;
    rt_error_set(self->error, RT_ERROR_INVALID, "unknown %s", subject(self));
    if (cJSON_IsString(value))
        rt_error_append(self->error, " '%.64s'", value->valuestring);
    RT_EACH (choice, choices) {
        rt_error_append(self->error, choice == choices->child ? "; choose from " : ", ");
        if (cJSON_IsNumber(choice))
            rt_error_append(self->error, "%g", choice->valuedouble);
        else
            rt_error_append(self->error, "%s", choice->valuestring ? choice->valuestring : "null");
    }
    return false;
}

static bool past(checker *self, const char *relation, double limit, const char *unit)
{
    return rt_fail(self->error, RT_ERROR_INVALID, "%s must %s %.16g%s", subject(self), relation,
                   limit, unit);
}

static bool check_number(checker *self, const cJSON *schema, double number)
{
    double least = rt_member_real(schema, "minimum", -INFINITY);
    double below = rt_member_real(schema, "exclusiveMinimum", -INFINITY);
    double most = rt_member_real(schema, "maximum", INFINITY);
    return (number >= least || past(self, "be at least", least, "")) &&
           (number > below || past(self, "be over", below, "")) &&
           (number <= most || past(self, "be at most", most, ""));
}

static bool check_size(checker *self, size_t size, double least, double most, const char *unit)
{
    return ((double)size >= least || past(self, "have at least", least, unit)) &&
           ((double)size <= most || past(self, "have at most", most, unit));
}

/* Stored times are compared as text, so only one form will do. */
static bool is_time(const char *text)
{
    for (const char *form = "0000-00-00T00:00:00.000Z"; *form; form++, text++)
        if (*form == '0' ? *text < '0' || *text > '9' : *text != *form)
            return false;
    return *text == '\0';
}

static bool check_string(checker *self, const cJSON *schema, const char *text)
{
    if (strcmp(rt_member_string(schema, "format", ""), "date-time") == 0 && !is_time(text))
        return rt_fail(self->error, RT_ERROR_INVALID,
                       "%s must be a time such as 2026-01-31T12:00:00.000Z", subject(self));
    return check_size(self, strlen(text), rt_member_real(schema, "minLength", 0),
                      rt_member_real(schema, "maxLength", INFINITY), " characters");
}

static bool check_array(checker *self, const cJSON *schema, const cJSON *array)
{
    if (!check_size(self, (size_t)cJSON_GetArraySize(array), rt_member_real(schema, "minItems", 0),
                    rt_member_real(schema, "maxItems", INFINITY), " item(s)"))
        return false;
    size_t length = strlen(self->field), index = 0;
    const cJSON *items = rt_member(schema, "items");
    RT_EACH (item, array) {
        snprintf(self->field + length, RT_FIELD_SIZE - length, "[%zu]", index++);
        if (!check(self, items, item))
            return false;
    }
    self->field[length] = '\0';
    return true;
}

static void enter(checker *self, size_t length, const char *key)
{
    snprintf(self->field + length, RT_FIELD_SIZE - length, "%s%.64s", length ? "." : "", key);
}

static bool check_object(checker *self, const cJSON *schema, const cJSON *object)
{
    size_t length = strlen(self->field);
    const cJSON *properties = rt_member(schema, "properties");
    RT_EACH (member, object) {
        enter(self, length, member->string);
        const cJSON *rule = rt_member(properties, member->string);
        /* Only known names are searched for twins, which keeps the time linear. */
        if (rule && cJSON_GetObjectItemCaseSensitive(object, member->string) != member)
            return rt_fail(self->error, RT_ERROR_INVALID, "field '%s' is given twice", self->field);
        if (!rule)
            rule = rt_member(schema, "additionalProperties");
        if (!cJSON_IsObject(rule)) {
            rt_error_set(self->error, RT_ERROR_INVALID, "unknown field '%s'", self->field);
            RT_EACH (known, properties)
                rt_error_append(self->error, "%s %s",
                                known == properties->child ? "; choose from" : ",", known->string);
            return false;
        }
        if (!check(self, rule, member))
            return false;
    }
    RT_EACH (name, rt_member(schema, "required")) {
        if (!cJSON_GetObjectItemCaseSensitive(object, name->valuestring)) {
            enter(self, length, name->valuestring);
            return rt_fail(self->error, RT_ERROR_INVALID, "field '%s' is missing", self->field);
        }
    }
    self->field[length] = '\0';
    return true;
}

static bool check(checker *self, const cJSON *schema, const cJSON *value)
{
    const char *reference = rt_member_string(schema, "$ref", NULL);
    if (reference)
        return check(self, rt_member(schemas, strrchr(reference, '/') + 1), value);
    const cJSON *or_null = rt_member(schema, "anyOf"); /* always a schema, then null */
    if (or_null)
        return cJSON_IsNull(value) || check(self, or_null->child, value);

    if (!check_type(self, rt_member(schema, "type"), value) ||
        !check_choice(self, rt_member(schema, "enum"), value))
        return false;
    if (cJSON_IsNumber(value))
        return check_number(self, schema, value->valuedouble);
    if (cJSON_IsString(value))
        return check_string(self, schema, value->valuestring);
    if (cJSON_IsArray(value))
        return check_array(self, schema, value);
    return !cJSON_IsObject(value) || check_object(self, schema, value);
}

bool rt_schema_check(const char *name, const cJSON *body, char field[RT_FIELD_SIZE],
                     rt_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_schemas);
    field[0] = '\0';
    if (!schemas)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    return check(&(checker){field, error}, rt_member(schemas, name), body);
}
