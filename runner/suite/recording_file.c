/* A recording as JSON. */
#include "suite/recording.h"

#include "base/file.h"

#include <jansson.h>
#include <string.h>

enum {
    FORMAT = 1,
    LARGEST_RECORDING = 512 * 1024 * 1024
};

static const char *const kind_names[STEP_KINDS] = {"compile", "archive", "partial-link",
                                                   "shared-library", "executable"};

struct reader {
    struct arena *arena;
    struct table strings; /* most flags are the same in every compile */
    const char *bad_key;
};

/* What is not UTF-8 is written as a list of its bytes. */
static json_t *write_text(const char *text)
{
    json_t *value = text ? json_string(text) : NULL;
    if (text && !value)
        for (value = json_array(); *text; text++)
            json_array_append_new(value, json_integer((unsigned char)*text));
    return value;
}

static const char *read_text(struct reader *reader, json_t *value, const char *key)
{
    const char *text = json_string_value(value);
    const char *known = text ? table_get(&reader->strings, text) : NULL;
    if (text && !known) {
        known = text_copy(reader->arena, text);
        table_put(reader->arena, &reader->strings, text, known);
    }
    if (known)
        return known;
    char *bytes = arena_allocate(reader->arena, json_array_size(value) + 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        bytes[i] = (char)json_integer_value(json_array_get(value, i));
    if (!*bytes || strlen(bytes) != json_array_size(value))
        reader->bad_key = key;
    return bytes;
}

static const char *read_field(struct reader *reader, json_t *object, const char *key)
{
    const char *text = read_text(reader, json_object_get(object, key), key);
    if (!*text)
        reader->bad_key = key;
    return text;
}

static const char *read_path(struct reader *reader, json_t *object, const char *key)
{
    const char *path = read_field(reader, object, key);
    if (*path != '/')
        reader->bad_key = key;
    return path;
}

static json_t *read_list(struct reader *reader, json_t *object, const char *key)
{
    json_t *list = json_object_get(object, key);
    if (!json_is_array(list))
        reader->bad_key = key;
    return list;
}

static struct recorded_argument read_argument(struct reader *reader, json_t *value, bool is_member)
{
    if (!json_is_object(value) && !is_member)
        return (struct recorded_argument){.word = read_text(reader, value, "arguments")};
    return (struct recorded_argument){.word = read_field(reader, value, "word"),
                                      .path = read_path(reader, value, "path"),
                                      .digest = read_field(reader, value, "sha256")};
}

static struct recorded_step read_step(struct reader *reader, json_t *object)
{
    struct recorded_step step = {.output = read_path(reader, object, "output"),
                                 .digest = read_field(reader, object, "sha256")};
    const char *kind = read_field(reader, object, "kind");
    while (step.kind < STEP_KINDS && !text_equal(kind_names[step.kind], kind))
        step.kind++;
    if (step.kind != STEP_ARCHIVE) {
        step.tool = read_path(reader, object, "tool");
        step.folder = read_path(reader, object, "folder");
        const char *language = read_field(reader, object, "language");
        while (step.language < LANGUAGE_COUNT &&
               !text_equal(language_name(step.language), language))
            step.language++;
        if (step.language == LANGUAGE_COUNT)
            reader->bad_key = "language";
    }

    json_t *list = read_list(reader, object, step.kind == STEP_COMPILE ? "flags" : "arguments");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        if (step.kind == STEP_COMPILE)
            words_add(reader->arena, &step.flags, read_text(reader, item, "flags"));
        else
            ARRAY_PUSH(reader->arena, step.arguments,
                       read_argument(reader, item, step.kind == STEP_ARCHIVE));
    }
    if (step.kind == STEP_COMPILE) {
        step.source = read_path(reader, object, "source");
        step.source_as_typed = read_field(reader, object, "source_as_typed");
        if (json_object_get(object, "source_sha256"))
            step.source_digest = read_field(reader, object, "source_sha256");
    }
    if (step.kind == STEP_KINDS)
        reader->bad_key = "kind";
    return step;
}

static bool read_steps(struct arena *arena, const char *path, json_t *root,
                       struct recording *recording, struct error *error)
{
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    json_t *steps = json_object_get(root, "steps");
    if (format > FORMAT)
        return error_set(error,
                         "%s: has format %lld, and this fprepro reads format %d; use a newer "
                         "fprepro, or remove the file and record a clean build",
                         path, (long long)format, FORMAT);
    if (format != FORMAT || !json_is_array(steps))
        return error_set(error, "%s: is no recording%s; make one with `fprepro record -- COMMAND`",
                         path, json_is_array(root) ? ", and compile commands lack the links" : "");

    struct reader reader = {.arena = arena};
    const char *home = json_string_value(json_object_get(root, "folder"));
    if (home && *home == '/')
        recording->home = text_copy(arena, home);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        ARRAY_PUSH(arena, recording->steps, read_step(&reader, json_array_get(steps, i)));
        if (reader.bad_key)
            return error_set(error,
                             "%s: is damaged: step %zu has no valid \"%s\"; remove the file, and "
                             "record a clean build",
                             path, i + 1, reader.bad_key);
    }
    return true;
}

bool recording_read(struct arena *arena, const char *path, struct recording *recording,
                    struct error *error)
{
    struct arena scratch = {0};
    struct text file = {.arena = &scratch};
    json_error_t problem;
    json_t *root = NULL;
    if (file_read(path, LARGEST_RECORDING, &file, error)) {
        size_t mark = text_starts_with(text_string(&file), "\xef\xbb\xbf") ? 3 : 0;
        root = json_loadb(text_string(&file) + mark, file.length - mark, JSON_REJECT_DUPLICATES,
                          &problem);
        if (!root)
            error_set(error,
                      "%s:%d: is damaged, or no recording: %s; make one with `fprepro record -- "
                      "COMMAND`",
                      path, problem.line, problem.text);
    }
    arena_free(&scratch);
    bool fine = root && read_steps(arena, path, root, recording, error);
    json_decref(root);
    return fine;
}

static json_t *write_step(const struct recorded_step *step)
{
    json_t *list = json_array();
    ARRAY_EACH (flag, step->flags)
        json_array_append_new(list, write_text(*flag));
    ARRAY_EACH (argument, step->arguments)
        json_array_append_new(
            list, argument->path
                      ? json_pack("{so so ss}", "word", write_text(argument->word), "path",
                                  write_text(argument->path), "sha256", argument->digest)
                      : write_text(argument->word));
    return json_pack("{ss so ss so* so* ss* so* so* ss* so}", "kind", kind_names[step->kind],
                     "output", write_text(step->output), "sha256", step->digest, "tool",
                     write_text(step->tool), "folder", write_text(step->folder), "language",
                     step->tool ? language_name(step->language) : NULL, "source",
                     write_text(step->source), "source_as_typed", write_text(step->source_as_typed),
                     "source_sha256", step->source_digest,
                     step->kind == STEP_COMPILE ? "flags" : "arguments", list);
}

static int append_piece(const char *bytes, size_t length, void *text)
{
    text_append_bytes(text, bytes, length);
    return 0;
}

const char *recording_text(struct arena *arena, const char *home, struct recorded_steps steps)
{
    struct text text = {.arena = arena};
    text_append(&text, "{\"format\": %d, \"folder\": ", FORMAT);
    json_t *folder = write_text(home) ?: json_null();
    json_dump_callback(folder, append_piece, &text, JSON_ENCODE_ANY);
    json_decref(folder);
    text_append(&text, ", \"steps\": [");
    ARRAY_EACH (step, steps) {
        json_t *value = write_step(*step);
        text_append(&text, step == steps.items ? "\n" : ",\n");
        json_dump_callback(value, append_piece, &text, 0);
        json_decref(value);
    }
    text_append(&text, "\n]}\n");
    return text.bytes;
}
