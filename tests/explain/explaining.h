/* What the tests of explain share. */
#ifndef EXPLAIN_EXPLAINING_H
#define EXPLAIN_EXPLAINING_H

#include "support/expect.h"

#include <stdlib.h>
#include <string.h>

#define CASES "\"$SOURCE_DIR\"/tests/cases/"

/* A field as text: a list joined by spaces, and "null" for null. "a.b" looks into an object. */
static inline const char *field(struct sandbox *sandbox, json_t *object, const char *key)
{
    struct arena *arena = &sandbox->arena;
    size_t length = strcspn(key, ".");
    json_t *value = json_object_get(object, text_copy_bytes(arena, key, length));
    assert_non_null(value);
    if (key[length] && !json_is_null(value))
        return field(sandbox, value, key + length + 1);
    struct words words = {0};
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        char *dumped = json_dumps(item, JSON_ENCODE_ANY);
        words_add(arena, &words,
                  json_is_string(item) ? json_string_value(item) : text_copy(arena, dumped));
        free(dumped);
    }
    return words_join(arena, words, " ");
}

static inline json_t *explanation_of(struct sandbox *sandbox, const char *ending)
{
    json_t *all = json_object_get(sandbox_read_json(sandbox, "why.json"), "explanations");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (text_ends_with(expect_field(json_array_get(all, i), "name"), ending))
            return json_array_get(all, i);
    fail_msg("no explanation of %s in:\n%s", ending, sandbox->output);
    return NULL;
}

/* Returns the explanation of the cell that --flags adds. */
static inline json_t *explain(struct sandbox *sandbox, const char *arguments, const char *flags)
{
    expect_run(sandbox, 0, "fprepro explain %s --flags '%s' -o why.json", arguments, flags);
    return explanation_of(sandbox, "/custom");
}

/* `wanted` may start with a *, for any beginning. */
static inline void expect_finding(struct sandbox *sandbox, json_t *explanation, const char *key,
                                  const char *wanted)
{
    const char *found = field(sandbox, explanation, key);
    if (*wanted == '*' ? !text_ends_with(found, wanted + 1) : !text_equal(found, wanted))
        fail_msg("%s is `%s`, not `%s`, after\n$ %s\n%s", key, found, wanted, sandbox->command,
                 sandbox->output);
}

static inline void need_fma(struct sandbox *sandbox)
{
    if (sandbox_run(sandbox, "grep -qw fma /proc/cpuinfo") != 0) {
        print_message("this needs an x86-64 processor with FMA\n");
        skip();
    }
}

/* For the tests of one version's bug. */
static inline void need_gcc_12(struct sandbox *sandbox)
{
    need_fma(sandbox);
    expect_program_or_skip(sandbox, "gcc-12");
}

#endif
