#include "explain/stage_reproducer.h"

#include "base/file.h"
#include "base/path.h"
#include "build/depfile.h"
#include "build/fortran_scan.h"
#include "build/image.h"
#include "build/unit.h"
#include "explain/as_program.h"
#include "explain/delta.h"
#include "explain/emit.h"
#include "explain/source.h"
#include "toolchain/flags.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define SCRIPT "reproduce.sh"

enum {
    START_SECONDS = 20 /* for a connection, an emulator, and printing every value */
};

struct reproducer {
    const struct search *search;
    struct arena *arena;
    const struct test *test;
    const struct compiler *compiler; /* that is suspected */
    struct candidate baseline, optimised;
    guard_list guards;
    const char *folder;
    const char *harness; /* fprepro's own files are under this, and go to harness/ */
    const char *root;    /* the others are under this, and keep their places */
    struct words files;
    struct text script;
};

static bool is_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return text_starts_with(path, folder) && (path[length] == '/' || !path[length]);
}

/* Where a file or a folder that holds one is in the copy; or NULL. */
static const char *saved_path(const struct reproducer *reproducer, const char *path)
{
    bool is_saved = false;
    path = path_absolute(reproducer->arena, path);
    ARRAY_EACH (file, reproducer->files)
        is_saved = is_saved || is_under(*file, path);
    if (is_saved && is_under(path, reproducer->harness))
        return text_format(reproducer->arena, "harness%s", path + strlen(reproducer->harness));
    if (is_saved && is_under(path, reproducer->root))
        return text_format(reproducer->arena, ".%s", path + strlen(reproducer->root));
    return NULL;
}

/* The system's headers are left out. For C, only -MM tells them from the rest of a build's inputs.
 */
static void list_files(struct reproducer *reproducer, struct candidate candidate)
{
    struct arena *arena = reproducer->arena;
    struct recipe fortran = {0};
    ARRAY_EACH (unit, candidate.recipe.units) {
        words_add_new(arena, &reproducer->files, path_absolute(arena, unit->source));
        if (unit->compiler->language == LANGUAGE_FORTRAN) {
            ARRAY_PUSH(arena, fortran.units, *unit);
            fortran.units.items[fortran.units.count - 1].compiled = NULL; /* for its inputs */
            continue;
        }
        const char *rule = emit_text(reproducer->search, unit, WORDS("-MM"));
        struct words headers = depfile_parse(arena, rule ? rule : "");
        ARRAY_EACH (header, headers)
            words_add_new(arena, &reproducer->files, path_absolute(arena, *header));
    }
    struct objects objects;
    build_objects(&reproducer->search->testbed->builder, arena, &fortran, &objects);
    ARRAY_EACH (input, objects.inputs)
        words_add_new(arena, &reproducer->files, path_absolute(arena, *input));
    ARRAY_EACH (flag, candidate.recipe.link_flags)
        if (**flag == '/' && file_exists(*flag) && !file_is_folder(*flag))
            words_add_new(arena, &reproducer->files, path_absolute(arena, *flag));
}

static void find_root(struct reproducer *reproducer)
{
    char *root = text_copy(reproducer->arena,
                           path_absolute(reproducer->arena, reproducer->test->sources.items[0]));
    *strrchr(root, '/') = '\0';
    ARRAY_EACH (file, reproducer->files)
        while (!is_under(*file, reproducer->harness) && !is_under(*file, root))
            *strrchr(root, '/') = '\0';
    reproducer->root = root;
}

static bool save(struct reproducer *reproducer, const char *from, const char *to,
                 struct error *error)
{
    const char *path = path_join(reproducer->arena, reproducer->folder, to);
    return file_make_folder(path_folder(reproducer->arena, path), error) &&
           file_copy(from, path, error);
}

static bool save_files(struct reproducer *reproducer, struct error *error)
{
    ARRAY_EACH (file, reproducer->files)
        if (!save(reproducer, *file, saved_path(reproducer, *file), error))
            return false;
    ARRAY_EACH (data, reproducer->test->data)
        if (!save(reproducer, data->path, path_join(reproducer->arena, "data.in", data->name),
                  error))
            return false;
    const char *input = program_input_path(reproducer->arena, reproducer->test);
    return !input || save(reproducer, input, "stdin.in", error);
}

/* Each build runs in a folder of its own, so a saved file is reached through $sources. */
static void append_words(struct reproducer *reproducer, struct words words)
{
    ARRAY_EACH (word, words) {
        const char *path =
            **word == '/' || text_starts_with(*word, "-I/") ? strchr(*word, '/') : NULL;
        const char *saved = path ? saved_path(reproducer, path) : NULL;
        if (saved)
            text_append(
                &reproducer->script, " %.*s\"$sources\"/%s", (int)(path - *word), *word,
                words_quote(reproducer->arena, saved + (text_starts_with(saved, "./") ? 2 : 0)));
        else
            text_append(&reproducer->script, " %s", words_quote(reproducer->arena, *word));
    }
}

static void append_command(struct reproducer *reproducer, const struct compiler *compiler)
{
    text_append(&reproducer->script, "    %s", words_command(reproducer->arena, compiler->command));
}

static struct fortran_scan modules_of(struct arena *arena, const struct unit *unit)
{
    return unit->compiler->language == LANGUAGE_FORTRAN
               ? fortran_scan(arena, unit->source, unit_searched_folders(arena, unit))
               : (struct fortran_scan){0};
}

/* The first unit that waits for no module, or else just the first. */
static size_t next_to_compile(const struct recipe *recipe, const struct fortran_scan *scans,
                              const bool *done)
{
    size_t count = recipe->units.count, first = count;
    for (size_t i = 0; i < count; i++) {
        bool waits = done[i];
        for (size_t other = 0; other < count && !waits; other++)
            ARRAY_EACH (name, scans[other].defines)
                waits |= other != i && !done[other] && words_contain(scans[i].uses, *name);
        if (!waits)
            return i;
        first = first == count && !done[i] ? i : first;
    }
    return first;
}

/* A recorded build is linked in one step, from all its objects and what else its links name. */
static struct words outside_inputs(struct arena *arena, const struct recipe *recipe)
{
    struct words words = {0};
    ARRAY_EACH (assembly, recipe->assemblies)
        ARRAY_EACH (input, assembly->inputs)
            if (input->kind == INPUT_WORD &&
                flag_matches("-l?* -L?* -pthread /*.a /*.o /*.so /*.so.*", input->word))
                words_add(arena, &words, input->word);
    return words;
}

static void append_build(struct reproducer *reproducer, const char *name,
                         struct candidate candidate)
{
    const struct recipe *recipe = &candidate.recipe;
    bool *done = delta_uniform(reproducer->arena, recipe->units.count, false);
    struct text *script = &reproducer->script;
    text_append(script, "\nbuild_%s() {\n", name);
    struct fortran_scan *scans =
        ARENA_NEW_ARRAY(reproducer->arena, struct fortran_scan, recipe->units.count);
    for (size_t i = 0; i < recipe->units.count; i++)
        scans[i] = modules_of(reproducer->arena, &recipe->units.items[i]);
    struct words objects = {0};
    for (size_t i = 0; i < recipe->units.count; i++) {
        size_t index = next_to_compile(recipe, scans, done);
        done[index] = true;
        const struct unit *unit = &recipe->units.items[index];
        append_command(reproducer, unit->compiler);
        append_words(reproducer, unit->flags);
        append_words(reproducer, WORDS("-c", unit->source));
        text_append(script, " -o %zu.o &&\n", index);
        words_add(reproducer->arena, &objects, text_format(reproducer->arena, "%zu.o", i));
    }
    append_command(reproducer, recipe->linker);
    append_words(reproducer, recipe->linker->cflags);
    append_words(reproducer, objects);
    append_words(reproducer, outside_inputs(reproducer->arena, recipe));
    append_words(reproducer, recipe->link_flags);
    append_words(reproducer, recipe->linker->ldflags);
    text_append(script, " -lm -o program\n}\n");
}

/* The command that runs ../program. */
static const char *start_command(struct reproducer *reproducer)
{
    struct arena *arena = reproducer->arena;
    const struct test *test = reproducer->test;
    const struct device *device = &reproducer->search->testbed->device;
    struct words variables = words_copy(arena, test->environment);
    if (test->openmp_threads)
        words_add(arena, &variables,
                  text_format(arena, "OMP_NUM_THREADS=%d", test->openmp_threads));

    struct words command = words_copy(arena, WORDS("env"));
    words_extend(arena, &command, device_environment(arena, variables));
    struct words start = device->operations->is_remote
                             ? WORDS("../program")
                             : device_command(device, arena, "../program");
    words_extend(arena, &command, program_command(arena, test, start));
    return text_format(arena, "%s <%s >../stdout 2>../stderr; echo $? >../status",
                       words_command(arena, command),
                       program_input_path(arena, test) ? "../stdin.in" : "/dev/null");
}

static void append_run(struct reproducer *reproducer)
{
    struct arena *arena = reproducer->arena;
    const struct test *test = reproducer->test;
    const struct device *device = &reproducer->search->testbed->device;
    struct text *script = &reproducer->script;
    text_append(script, "\n# Leaves its outputs, and how it ended, in ../result.\n"
                        "run() {\n"
                        "    mkdir run && cd run || return\n");
    if (test->data.count)
        text_append(script, "    cp -R \"$home\"/data.in/. .\n");
    if (program_input_path(arena, test))
        text_append(script, "    cp \"$home\"/stdin.in ..\n");

    double patience = ceil(search_patience(reproducer->search)) + START_SECONDS;
    if (device->target->device.kind == DEVICE_SSH) {
        const char *remote =
            text_format(arena,
                        "d=$(mktemp -d) && cd \"$d\" && tar xf - && cd run || exit; %s; cd .. && "
                        "tar cf - run stdout stderr status; cd / && rm -rf \"$d\"",
                        start_command(reproducer));
        text_append(script,
                    "    tar cf - -C .. . | timeout %.0f %s %s %s | tar xmf - -C .. || return\n",
                    patience, words_command(arena, device->command),
                    words_quote(arena, device->target->device.address), words_quote(arena, remote));
    } else {
        text_append(script, "    timeout %.0f %s\n", patience, start_command(reproducer));
    }

    text_append(script, "    { {");
    ARRAY_EACH (output, test->outputs)
        text_append(script, " %s <%s%s;",
                    output->filter.count
                        ? words_command(arena, output_filter_command(arena, output))
                        : "cat",
                    words_contain(WORDS("stdout", "stderr"), output->name) ? "../" : "./",
                    words_quote(arena, output->name));
    text_append(script, " }");
    if (test->ignore)
        text_append(script, " | grep -aEv -e %s", words_quote(arena, test->ignore));
    text_append(script, "; echo \"exit $(cat ../status)\"; } | sed 's/-nan/nan/g' >../result\n}\n");
}

static void write_script(struct reproducer *reproducer)
{
    const struct search *search = reproducer->search;
    struct text *script = &reproducer->script;
    text_append(
        script,
        "#!/bin/sh\n"
        "# Exits 0 if these sources give another result when optimised, under flags that\n"
        "# promise the same one. Found with %s.\n"
        "# To reduce a file: cvise ./" SCRIPT " FILE. Reducing can bring in undefined\n"
        "# behaviour. Any builds after the first two reject most of that, but read what is left.\n"
        "home=$(cd \"$(dirname \"$0\")\" && pwd) || exit 2\n"
        "work=$(mktemp -d) || exit 2\n"
        "trap 'rm -rf \"$work\"' EXIT\n\n"
        "# C-Vise runs this in a folder that holds only the files that it reduces.\n"
        "sources=$work/sources\n"
        "cp -R \"$home\" \"$sources\" || exit 2\n"
        "set --",
        text_printable(reproducer->arena, reproducer->compiler->version));
    ARRAY_EACH (file, reproducer->files)
        text_append(script, " %s", words_quote(reproducer->arena, saved_path(reproducer, *file)));
    text_append(
        script,
        "\nfor file; do\n    [ ! -f \"$file\" ] || cp -f \"$file\" \"$sources/$file\"\ndone\n");

    append_build(reproducer, "strict", reproducer->baseline);
    append_build(reproducer, "optimised", reproducer->optimised);
    ARRAY_EACH (guard, reproducer->guards)
        append_build(reproducer, guard->name, guard->candidate);
    append_run(reproducer);
    int wanted = reproducer->test->exit_status;
    const char *status =
        wanted == EXIT_NONZERO ? "[1-9][0-9]*" : text_format(reproducer->arena, "%d", wanted);
    text_append(script,
                "\ntry() {\n"
                "    (mkdir \"$work/$1\" && cd \"$work/$1\" && \"build_$1\" && run)\n"
                "}\n\n"
                "try strict && try optimised && cd \"$work\" || exit 2\n"
                "tail -n 1 strict/result | grep -q 'exit %s$' || exit 2\n"
                "tail -n 1 optimised/result | grep -q%s 'exit %s$' || exit 1\n"
                "cmp -s strict/result optimised/result && exit 1\n",
                status, search->symptom == SYMPTOM_ENDS_BADLY ? "v" : "", status);
    ARRAY_EACH (guard, reproducer->guards)
        text_append(script, "try %s && %scmp -s strict/result %s/result || exit 1\n", guard->name,
                    guard->differs ? "! " : "", guard->name);
    text_append(script, "diff strict/result optimised/result | head -n 20\n");
}

static const char *folder_name(struct arena *arena, const char *cell)
{
    char *name = text_copy(arena, strstr(cell, " :: ") ? strstr(cell, " :: ") + 4 : cell);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '-';
    return text_format(arena, "%.100s-", name);
}

static bool make_folder(struct reproducer *reproducer, const char *cell, const char *parent,
                        struct error *error)
{
    const struct search *search = reproducer->search;
    struct arena *arena = reproducer->arena;
    struct workspace *workspace = search->testbed->workspace;
    const char *name = folder_name(arena, cell);
    reproducer->folder = file_make_unique_folder(
        arena, path_join(arena, parent ? parent : workspace->scratch_folder, name), error);
    if (!reproducer->folder)
        return false;
    write_script(reproducer);
    const char *path = path_join(arena, reproducer->folder, SCRIPT);
    if (!save_files(reproducer, error) ||
        !file_write(path, reproducer->script.bytes, reproducer->script.length, error))
        return false;
    if (!parent)
        reproducer->folder = workspace_keep_folder(workspace, reproducer->folder);
    path = path_join(arena, reproducer->folder, SCRIPT);
    return chmod(path, 0755) == 0 || error_set_errno(error, "%s: cannot make it executable", path);
}

static struct candidate as_saved(const struct search *search, struct candidate program)
{
    struct candidate candidate = candidate_copy(search->arena, program);
    if (search->symptom == SYMPTOM_RAISES)
        as_program_add(search, &candidate, "reproducer/exceptions.c");
    const struct microcontroller *board = search->testbed->plan->target.microcontroller;
    if (board) {
        words_extend(search->arena, &candidate.recipe.link_flags,
                     WORDS("--oslib=semihost", "--crt0=semihost"));
        image_add_board_flags(search->arena, board, candidate.recipe.linker,
                              &candidate.recipe.link_flags);
    }
    return focus_widen(search->arena, &search->focus, candidate);
}

const char *stage_reproducer(const struct search *search, struct candidate bad,
                             const struct blame *blame, const struct compiler *compiler,
                             const char *cell, const char *parent)
{
    struct arena *arena = search->arena;
    struct testbed *testbed = search->testbed;
    if (focus_count_others(&search->focus) && !search->is_thorough &&
        blame->suspicion != SUSPICION_COMPILER_BUG) {
        search_remark(search, "Report",
                      "No script is saved, since trying it would compile every "
                      "file again. --thorough does that.");
        return NULL;
    }
    struct reproducer reproducer = {
        .search = search,
        .arena = arena,
        .test = as_program_test(search),
        .compiler = compiler,
        .baseline = as_saved(search, as_program_candidate(search, candidate_of(search->baseline))),
        .optimised = as_saved(search, as_program_candidate(search, bad)),
        .harness = path_absolute(arena, workspace_data_path(arena, "harness")),
        .script = {.arena = arena},
    };
    list_files(&reproducer, reproducer.baseline);
    list_files(&reproducer, reproducer.optimised);
    bool accuses = blame->suspicion == SUSPICION_COMPILER_BUG;
    for (size_t i = 0; accuses && i < blame->guards.count; i++) {
        struct guard guard = blame->guards.items[i];
        guard.candidate = as_saved(search, guard.candidate);
        list_files(&reproducer, guard.candidate);
        ARRAY_PUSH(arena, reproducer.guards, guard);
    }
    find_root(&reproducer);
    struct error error;
    if (!make_folder(&reproducer, cell, parent, &error)) {
        workspace_fail(testbed->workspace, &error);
        return NULL;
    }

    const char *path = path_join(arena, reproducer.folder, SCRIPT);
    struct process process = {.command = WORDS("sh", path), .folder = reproducer.folder};
    struct process_result result;
    const struct target *target = testbed->toolchain.target;
    bool is_elsewhere = target->device.kind == DEVICE_SERIAL ||
                        (target->microcontroller && (target->microcontroller->send_byte ||
                                                     target->microcontroller->startup.count));
    if (!is_elsewhere && process_run(arena, testbed->workspace->scheduler, &process, &result)) {
        search_remark(search, "Report", "This script reproduces it without fprepro. %s:\n  %s",
                      accuses ? "Its folder is fit for a bug report, or for C-Vise"
                              : "It is no evidence against the compiler",
                      path);
        return reproducer.folder;
    }
    search_remark(
        search, "Report", "The sources and a script are saved, but the script %s:\n  %s",
        is_elsewhere
            ? "was not run: it needs your way to link, start and hear a program on this board"
            : "did not reproduce it",
        path);
    return NULL;
}
