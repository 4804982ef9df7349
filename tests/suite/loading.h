/* Loads suites from text, in a sandbox that has a.c and b.c. */
#ifndef SUITE_LOADING_H
#define SUITE_LOADING_H

#include "suite/suite.h"
#include "support/expect.h"

#include <string.h>

static inline const char *loading_write(struct sandbox *sandbox, const char *text)
{
    sandbox_write(sandbox, "a.c", "");
    sandbox_write(sandbox, "b.c", "");
    sandbox_write(sandbox, "fprepro.yaml", text);
    return sandbox_path(sandbox, "fprepro.yaml");
}

static inline struct suite load_file(struct sandbox *sandbox, const char *path)
{
    struct suite suite;
    struct error error;
    if (!suite_load(&sandbox->arena, path, &suite, &error))
        fail_msg("%s", error.message);
    return suite;
}

static inline struct suite load_text(struct sandbox *sandbox, const char *text)
{
    return load_file(sandbox, loading_write(sandbox, text));
}

static inline void expect_error(struct sandbox *sandbox, const struct error *error,
                                const char *path, int line, const char *part)
{
    const char *place = text_format(&sandbox->arena, "%s:%d: ", path, line);
    if (!text_starts_with(error->message, place) || !strstr(error->message, part))
        fail_msg("expected line %d and \"%s\", but got: %s", line, part, error->message);
}

/* The words, each followed by |, with the sandbox's folder written as @. */
static inline const char *show_words(struct sandbox *sandbox, struct words words)
{
    struct text text = {.arena = &sandbox->arena};
    ARRAY_EACH (word, words) {
        bool inside = text_starts_with(*word, sandbox->folder);
        text_append(&text, "%s%s|", inside ? "@" : "",
                    *word + (inside ? strlen(sandbox->folder) : 0));
    }
    return text_string(&text);
}

#define expect_words(sandbox, words, shown) assert_string_equal(show_words(sandbox, words), shown)

#endif
