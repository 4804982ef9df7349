#include "suite/starter.h"

#include "base/path.h"
#include "suite/files.h"
#include "suite/scan.h"

#include <ctype.h>
#include <string.h>

static const char introduction[] =
    "# `fprepro bless` records the references, and `fprepro run` checks against them.\n"
    "# `man fprepro.yaml` lists every key. Paths start at this file's folder.\n";

static const char defaults[] =
    "defaults:\n"
    "  # How far an optimised build may move from the strict one, as a share of the largest value\n"
    "  # in the same output. This suits double; try 1e-5 for float, or run `fprepro calibrate`.\n"
    "  tolerance: {norm: 1e-12}\n"
    "  timeout: 60 # seconds for each test and variant\n";

static const char program_keys[] = "    # args: [--steps, \"100\"]\n"
                                   "    # outputs: [stdout, result.dat]\n"
                                   "    # ignore: '^elapsed' # lines that change from run to run\n"
                                   "    # uses: [libm] # if it calls sin, exp, pow or the like\n";

static const char examples[] = "  # - name: filter\n"
                               "  #   kernel: filter.c # defines fpk_kernel()\n"
                               "  # - name: simulate\n"
                               "  #   program: [main.c, solver.c] # has its own main()\n";

/* Characters that YAML takes for line breaks or refuses, beyond the ASCII ones. */
static const struct {
    const char *character, *escape;
} escapes[] = {
    {"\u2028", "\\L"},           {"\u2029", "\\P"}, {"\ufeff", "\\uFEFF"},      {"\"", "\\\""},
    {"\xef\xbf\xbe", "\\uFFFE"}, {"\\", "\\\\"},    {"\xef\xbf\xbf", "\\uFFFF"}};

static size_t append_character(struct text *text, const char *at)
{
    unsigned char byte = (unsigned char)at[0], next = (unsigned char)at[1];
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (text_starts_with(at, escapes[i].character)) {
            text_append(text, "%s", escapes[i].escape);
            return strlen(escapes[i].character);
        }
    bool high_control = byte == 0xc2 && next >= 0x80 && next < 0xa0;
    if (high_control || iscntrl(byte))
        text_append(text, "\\x%02x", high_control ? next : byte);
    else
        text_append_bytes(text, at, 1);
    return 1 + high_control;
}

const char *suite_quote(struct arena *arena, const char *value)
{
    const char *at = value;
    while (isalnum((unsigned char)*at) || (*at && strchr(at == value ? "_./" : "_./+-", *at)))
        at++;
    if (*value && !*at && !text_equal(value, "null") && !text_starts_with(value, "..."))
        return value;
    struct text text = {.arena = arena};
    for (at = value; *at;)
        at += append_character(&text, at);
    return text_format(arena, "\"%s\"", text_string(&text));
}

static bool is_utf8(struct arena *arena, const char *value)
{
    const char *quoted = suite_quote(arena, value);
    return text_equal(text_printable(arena, quoted), quoted);
}

/* Both are absolute. A file that shares only the root with the folder keeps its absolute path. */
static const char *relative_path(struct arena *arena, const char *folder, const char *path)
{
    struct text up = {.arena = arena};
    for (; !text_equal(folder, "/"); folder = path_folder(arena, folder)) {
        if (text_starts_with(path, folder) && path[strlen(folder)] == '/')
            return text_format(arena, "%s%s", text_string(&up), path + strlen(folder) + 1);
        text_append(&up, "../");
    }
    return path;
}

static bool append_test(struct text *text, const char *folder, const struct test *test,
                        struct error *error)
{
    struct arena *arena = text->arena;
    struct words files = words_copy(arena, test->sources);
    words_extend(arena, &files, test->ldflags);
    ARRAY_EACH (file, files) {
        const char *path = relative_path(arena, folder, *file);
        if (!is_utf8(arena, path) || !is_utf8(arena, test->name))
            return error_set(error,
                             "%s: a suite file cannot hold a name that is not UTF-8; rename it",
                             text_printable(arena, *file));
        *file = suite_quote(arena, path);
    }
    bool list = files.count > 1;
    text_append(text, "  - name: %s\n    %s: %s%s%s\n", suite_quote(arena, test->name),
                test->kind == TEST_KERNEL ? "kernel" : "program", list ? "[" : "",
                words_join(arena, files, ", "), list ? "]" : "");
    return true;
}

/* `fprepro init *.c` names a program's other sources too, and they are no tests. */
static bool set_helpers_apart(struct arena *arena, struct words *sources, struct words *with,
                              struct error *error)
{
    struct words entries = {0}, helpers = {0};
    ARRAY_EACH (source, *sources) {
        struct definitions found = {0};
        if (files_role(*source) == FILE_SOURCE && !scan_source(*source, &found, error))
            return false;
        words_add(arena, found.kernel || found.main ? &entries : &helpers, *source);
    }
    if (entries.count) {
        words_extend(arena, &helpers, *with);
        *sources = entries;
        *with = helpers;
    }
    return true;
}

const char *suite_starter(struct arena *arena, const char *folder, struct words sources,
                          struct words with, struct error *error)
{
    struct suite suite;
    if (!set_helpers_apart(arena, &sources, &with, error) ||
        !suite_from_sources(arena, sources, with, &suite, error))
        return NULL;

    folder = path_absolute(arena, folder);
    const char *name = path_name(folder);
    struct text text = {.arena = arena};
    text_append(&text, "%ssuite: %s\n\n%s\ntests:\n%s", introduction,
                *name && is_utf8(arena, name) ? suite_quote(arena, name) : "suite", defaults,
                suite.tests.count ? "" : examples);
    bool hinted = false;
    ARRAY_EACH (test, suite.tests) {
        if (!append_test(&text, folder, test, error))
            return NULL;
        if (test->kind == TEST_PROGRAM && !hinted)
            text_append(&text, "%s", program_keys);
        hinted |= test->kind == TEST_PROGRAM;
    }
    return text.bytes;
}
