#include "report/json.h"

#include <float.h>
#include <math.h>

json_t *report_json_text(const char *string)
{
    if (!string)
        return NULL;
    struct arena arena = {0};
    json_t *value = json_string_nocheck(text_printable(&arena, string));
    arena_free(&arena);
    return value;
}

json_t *report_json_words(struct words words)
{
    json_t *array = json_array();
    ARRAY_EACH (word, words)
        json_array_append_new(array, report_json_text(*word));
    return array;
}

json_t *report_json_number(double number)
{
    return json_real(isfinite(number) ? number : DBL_MAX);
}

json_t *report_json_exec_times(const struct result *cell)
{
    json_t *samples = json_array();
    ARRAY_EACH (sample, cell->metrics.exec_times)
        json_array_append_new(samples, report_json_number(*sample));
    return samples;
}

json_t *report_json_target(const struct target_facts *facts)
{
    json_t *object = json_object();
    for (size_t i = 0; i < TARGET_FIELD_COUNT; i++)
        json_object_set_new(object, target_fields[i].key,
                            report_json_text(target_field_get(facts, &target_fields[i])));
    return object;
}

static int append_piece(const char *bytes, size_t length, void *text)
{
    text_append_bytes(text, bytes, length);
    return 0;
}

void report_json_append(struct text *text, json_t *value, size_t flags)
{
    json_dump_callback(value, append_piece, text, flags | JSON_ENCODE_ANY);
    json_decref(value);
}
