/* Objects to an executable. */
#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "build/driver.h"
#include "build/step.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_REPORT = 1024 * 1024 /* what is kept of a process's output */
};

/* The path in a line of --verbose, or NULL. bfd and gold name each that they try, and lld each that
 * it opens. */
static const char *tried_path(struct arena *arena, const char *line)
{
    const char *path = strstr(line, " /");
    if (!path)
        return NULL;
    path++;
    const char *before = text_copy_bytes(arena, line, (size_t)(path - line));
    if (text_ends_with(before, "ttempt to open ") && strchr(path, ' '))
        return text_copy_bytes(arena, path, (size_t)(strrchr(path, ' ') - path));
    bool is_lld = strstr(before, "lld") && strchr(before, ' ') == before + strlen(before) - 1;
    return is_lld || text_ends_with(before, " script file ") ? path : NULL;
}

/* Each line of --trace is a file, or "archive(member)". */
static void read_report(struct step *step, const char *report)
{
    struct arena *scratch = &step->scratch;
    const char *temporary = path_name(step->builder->workspace->scratch_folder);
    for (char *line; (line = text_next_line(scratch, &report));) {
        const char *tried = tried_path(scratch, line);
        if (strstr(line, temporary) || (!tried && line[0] != '/'))
            continue;
        char *member = text_ends_with(line, ")") && !file_exists(line) ? strrchr(line, '(') : NULL;
        if (member && !tried)
            *member = '\0';
        if (tried)
            step_seek(step, "/", tried);
        else if (file_exists(line)) /* bfd also prints its script, comments and all */
            words_add_new(scratch, &step->product.inputs, line);
    }
}

/* For a linker that does not say where it looked in vain: each file's name, as either kind of
 * library, in each folder. */
static void seek_rivals(struct step *step, struct words arguments, struct words passed)
{
    struct arena *scratch = &step->scratch;
    struct words folders = flags_values(scratch, passed, "-L"), names = {0};
    ARRAY_EACH (word, passed)
        if (text_starts_with(*word, "--library-path") && word + 1 < passed.items + passed.count)
            words_add(scratch, &folders, strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1]);
    ARRAY_EACH (path, step->product.sought) {
        if (words_contain(arguments, *path))
            continue; /* it was not searched for */
        words_add_new(scratch, &names, path_name(*path));
        if (text_ends_with(*path, ".a") || text_ends_with(*path, ".so")) {
            const char *stem = path_stem(scratch, *path);
            words_add_new(scratch, &names, text_format(scratch, "%s.a", stem));
            words_add_new(scratch, &names, text_format(scratch, "%s.so", stem));
        }
    }
    ARRAY_EACH (folder, folders)
        ARRAY_EACH (name, names)
            step_seek(step, *folder, *name);
}

/* Such an archive only names its members, and linkers differ in how they report those. */
static bool has_thin_archive(struct words paths)
{
    bool found = false;
    ARRAY_EACH (path, paths) {
        char magic[sizeof "!<thin>"] = "";
        FILE *file = fopen(*path, "rbe");
        if (file) {
            found |= fgets(magic, sizeof magic, file) && text_equal(magic, "!<thin>");
            fclose(file);
        }
    }
    return found;
}

static void run_linker(struct step *step, const struct compiler *linker, struct words arguments,
                       struct words all_flags)
{
    struct arena *scratch = &step->scratch;
    struct words plain = words_copy(scratch, linker->command), command = words_copy(scratch, plain);
    if (dialect_of(linker)->traces_link) /* first, since a script is read as soon as it is named */
        words_add(scratch, &command, dialect_linker_flag(scratch, linker, "--trace,--verbose"));
    words_extend(scratch, &command, arguments);
    words_extend(scratch, &plain, arguments);

    struct process_result result;
    bool linked = step_run(step, command, "program", &result);
    const char *output = text_string(&result.output), *errors = text_string(&result.errors);
    bool is_bfd = strstr(output, "attempt to open");
    if (!linked && !is_bfd && *output && result.ending == PROCESS_EXITED) {
        /* The others bury their complaint in the report. */
        linked = step_run(step, plain, "program", NULL);
        output = "";
    }
    if (!linked)
        return;
    step_keep(step, "program");
    read_report(step, output);
    read_report(step, errors);
    struct product *product = &step->product;
    product->inputs_unknown = !*output || !product->inputs.count || !product->sought.count ||
                              result.output.length >= LONGEST_REPORT ||
                              result.errors.length >= LONGEST_REPORT ||
                              has_thin_archive(product->sought);
    if (!is_bfd)
        seek_rivals(step, arguments,
                    driver_dry_run(step->builder, linker, DRIVER_LINKS, all_flags)->commands);
}

static bool link_files(struct builder *builder, struct arena *arena, const struct compiler *linker,
                       struct words objects, struct words after, struct artifact *executable)
{
    struct step step;
    step_begin(&step, builder, arena, "link");
    step.is_common = true;
    struct arena *scratch = &step.scratch;

    /* A recorded link has flags among its objects. */
    struct words all_flags = words_copy(scratch, linker->cflags);
    for (size_t i = 0; i < objects.count; i++)
        if (objects.items[i][0] == '-' ||
            (i && objects.items[i - 1][0] == '-' && flags_takes_value(objects.items[i - 1])))
            words_add(scratch, &all_flags, objects.items[i]);
    words_extend(scratch, &all_flags, after);

    struct words arguments = words_copy(scratch, linker->cflags);
    words_extend(scratch, &arguments, objects);
    words_extend(scratch, &arguments, after);
    words_extend(scratch, &arguments, WORDS("-o", "program"));

    hash_add_words(&step.key, "command", linker->command);
    hash_add_words(&step.key, "arguments", arguments);
    driver_hash_linker(builder, &step.key, linker, all_flags);
    if (!step_fetch(&step))
        run_linker(&step, linker, arguments, all_flags);
    return step_end(&step, executable);
}

bool build_link(struct builder *builder, struct arena *arena, const struct compiler *linker,
                struct words objects, struct words flags, struct artifact *executable)
{
    struct words after = words_copy(arena, flags);
    words_extend(arena, &after, linker->ldflags);
    words_add(arena, &after, "-lm");
    return link_files(builder, arena, linker, objects, after, executable);
}

bool build_link_partly(struct builder *builder, struct arena *arena, const struct compiler *linker,
                       struct words inputs, struct artifact *object)
{
    return link_files(builder, arena, linker, inputs, (struct words){0}, object);
}
