#include "import/import.h"

#include "base/path.h"
#include "suite/pattern.h"
#include "suite/starter.h"

#include <string.h>

enum {
    LONGEST_MENDED_NAME = 150
};

static bool can_be_written(struct arena *arena, const struct imported_test *test)
{
    struct words texts =
        words_copy(arena, WORDS(test->name, test->executable->output, test->stdin_path ?: "",
                                test->reference_output ?: ""));
    words_extend(arena, &texts, test->launcher);
    words_extend(arena, &texts, test->args);
    words_extend(arena, &texts, test->environment);
    ARRAY_EACH (data, test->data)
        words_extend(arena, &texts, WORDS(data->path, data->name));
    return suite_can_hold(words_join(arena, texts, " "));
}

static const char *free_name(struct import *import, const char *wanted)
{
    if (test_check_name(wanted)) {
        char *mended = text_format(import->arena, "test-%.*s", LONGEST_MENDED_NAME, wanted);
        for (char *slash = mended; (slash = strchr(slash, '/'));)
            *slash = '_';
        while (!suite_can_hold(mended)) /* the cut may have split a character */
            mended[strlen(mended) - 1] = '\0';
        wanted = mended;
    }
    const char *name = wanted;
    for (int number = 2; table_get(&import->names, name); number++)
        name = text_format(import->arena, "%s-%d", wanted, number);
    table_put(import->arena, &import->names, name, name);
    return name;
}

void import_add(struct import *import, struct imported_test test, const char *why_not)
{
    if (!why_not && !can_be_written(import->arena, &test))
        why_not = "a name or an argument is not UTF-8, which a suite file cannot hold";
    if (why_not) {
        *ARRAY_ADD(import->arena, import->skipped) = (struct skipped_test){test.name, why_not};
        return;
    }
    test.name = free_name(import, test.name);
    ARRAY_PUSH(import->arena, import->tests, test);
}

const struct recorded_step *import_find_executable(struct import *import, const char *path)
{
    /* A miss costs a hash of the file, and most tests name the same few tools. */
    const struct recorded_step **found =
        (const struct recorded_step **)table_get(&import->executables, path);
    if (!found) {
        struct error absent;
        found = ARENA_NEW(import->arena, const struct recorded_step *);
        *found = recording_find_executable(import->arena, import->recording, path, "/", &absent);
        table_put(import->arena, &import->executables, path, (const void *)found);
    }
    return *found;
}

struct writer {
    struct text text;
    const char *folder;
    struct table first_with_data; /* a list of data to the first test that has it */
};

/* Text stays text for any reader of YAML, so what looks like a number or a boolean is quoted too.
 */
static const char *quote(struct arena *arena, const char *value)
{
    const char *written = suite_quote(arena, value);
    bool misleads = pattern_matches("^([0-9]|\\.[^./])", written);
    struct words keywords = WORDS("null", "true", "false", "yes", "no", "on", "off");
    ARRAY_EACH (keyword, keywords)
        misleads |= strcasecmp(written, *keyword) == 0;
    return misleads ? text_format(arena, "\"%s\"", written) : written;
}

static const char *quote_path(struct writer *writer, const char *path)
{
    struct arena *arena = writer->text.arena;
    return quote(arena, suite_relative_path(arena, writer->folder, path));
}

static void write_path(struct writer *writer, const char *key, const char *path)
{
    if (path)
        text_append(&writer->text, "    %s: %s\n", key, quote_path(writer, path));
}

static void write_words(struct writer *writer, const char *key, struct words words)
{
    struct arena *arena = writer->text.arena;
    words = words_copy(arena, words);
    ARRAY_EACH (word, words)
        *word = quote(arena, *word);
    if (words.count)
        text_append(&writer->text, "    %s: [%s]\n", key, words_join(arena, words, ", "));
}

/* Tests that run in one folder share its list, by an anchor. */
static void write_data(struct writer *writer, const struct imported_test *test)
{
    struct arena *arena = writer->text.arena;
    struct text list = {.arena = arena};
    ARRAY_EACH (data, test->data)
        text_append(&list, "      - {from: %s, to: %s}\n", quote_path(writer, data->path),
                    quote(arena, data->name));
    if (!test->data.count)
        return;
    const char *anchor = table_get(&writer->first_with_data, list.bytes);
    if (anchor) {
        text_append(&writer->text, "    data: *%s\n", anchor);
        return;
    }
    anchor = text_format(arena, "data-%zu", writer->first_with_data.count + 1);
    table_put(arena, &writer->first_with_data, list.bytes, anchor);
    text_append(&writer->text, "    data: &%s\n%s", anchor, list.bytes);
}

static void write_tolerance(struct writer *writer, const struct tolerance *tolerance)
{
    struct arena *arena = writer->text.arena;
    struct words keys = {0};
    if (tolerance->bound[FPCMP_ABS])
        words_add(arena, &keys, text_format(arena, "abs: %s", tolerance->bound[FPCMP_ABS]));
    if (tolerance->bound[FPCMP_REL])
        words_add(arena, &keys, text_format(arena, "rel: %s", tolerance->bound[FPCMP_REL]));
    if (keys.count)
        text_append(&writer->text, "    tolerance: {%s}\n", words_join(arena, keys, ", "));
}

static void write_test(struct writer *writer, const struct recording *recording,
                       const struct imported_test *test)
{
    struct text *text = &writer->text;
    text_append(text, "  - name: %s\n", quote(text->arena, test->name));
    ARRAY_EACH (note, test->notes)
        text_append(text, "    # %s\n", *note);
    text_append(text, "    executable: %s\n",
                quote(text->arena, recording_executable_name(recording, test->executable)));
    write_words(writer, "launcher", test->launcher);
    write_words(writer, "args", test->args);
    write_words(writer, "env", test->environment);
    write_path(writer, "stdin", test->stdin_path);
    write_data(writer, test);
    if (test->timeout > 0)
        text_append(text, "    timeout: %.9g\n", test->timeout);
    if (test->check != CHECK_OUTPUT)
        text_append(text, "    check: %s\n", check_name(test->check));
    if (test->must_fail)
        text_append(text, "    exit: nonzero\n");
    if (test->compares_stderr)
        text_append(text, "    outputs: [stdout, stderr]\n");
    write_path(writer, "reference_output", test->reference_output);
    write_tolerance(writer, &test->tolerance);
    if (test->ignore_whitespace)
        text_append(text, "    ignore_whitespace: true\n");
    if (test->is_exact_only)
        text_append(text,
                    "    variants: exact # the reference is a hash, which takes no tolerance\n");
    if (test->watch.function)
        text_append(text, "    wide: {watch: {function: %s, value: %s}}\n", test->watch.function,
                    test->watch.value);
}

const char *import_text(const struct import *import, const char *folder)
{
    struct arena *arena = import->arena;
    struct writer writer = {.text.arena = arena, .folder = folder};
    struct text *text = &writer.text;
    const char *name = path_name(folder);
    text_append(text,
                "# `man fprepro.yaml` leads to every key. Paths start at this file's folder.\n"
                "suite: %s\nbuild: %s\n%s\ntests:\n",
                *name && suite_can_hold(name) ? quote(arena, name) : "suite",
                quote_path(&writer, path_absolute(arena, import->recording->path)),
                import->introduction ?: "");
    ARRAY_EACH (test, import->tests)
        write_test(&writer, import->recording, test);

    if (import->skipped.count)
        text_append(text,
                    "\n# These were not taken. fprepro does not read this list.\nx-skipped:\n");
    ARRAY_EACH (skipped, import->skipped)
        text_append(text, "  - {name: %s, why: %s}\n", quote(arena, skipped->name),
                    quote(arena, skipped->why));
    return text->bytes;
}
