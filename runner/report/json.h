/* What the writers of JSON share. Large documents are dumped piece by piece, to keep them small. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "report/results.h"

#include <jansson.h>

/* A printable string, from any bytes. NULL gives NULL, which json_object_set_new() leaves out. */
json_t *report_json_text(const char *string);
json_t *report_json_words(struct words words);

/* JSON has no infinity, so the largest double stands for it, and for a NaN. */
json_t *report_json_number(double number);

json_t *report_json_exec_times(const struct result *cell);
json_t *report_json_target(const struct target_facts *facts);

/* Appends `value` and releases it. `flags` are jansson's. */
void report_json_append(struct text *text, json_t *value, size_t flags);

#endif
