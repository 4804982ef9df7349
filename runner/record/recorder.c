#include "record/recorder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "record/attached.h"
#include "record/retrace.h"
#include "record/tools.h"
#include "toolchain/flags.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* What build systems compile to learn about the compiler. */
static const char TRIALS[] = "*/CMakeFiles/[0-9]*/CompilerId* */CMakeFiles/CMakeScratch/* "
                             "*/CMakeFiles/CMakeTmp/* */CMakeFiles/FortranCInterface/* "
                             "*/CMakeFiles/_CMakeLTOTest* */meson-private/* */conftest*";

/* Only the GNU C library tells a preloaded library the arguments of its process. */
#ifdef __GLIBC__
static const bool CAN_WATCH = true;
#else
static const bool CAN_WATCH = false;
#endif

static void put_first(struct arena *arena, const char *variable, const char *value)
{
    const char *old = getenv(variable);
    setenv(variable, old && *old ? text_format(arena, "%s:%s", value, old) : value, 1);
}

/* The parts are linked into the folder, because LD_PRELOAD can hold no path with a space. */
static bool install_parts(struct arena *arena, const char *notes, struct error *error)
{
    const char *folder = path_join(arena, path_folder(arena, path_of_self(arena)), PARTS_FROM_BIN);
    struct words parts = WORDS(RECORD_OBSERVER, RECORD_PRELOAD);
    ARRAY_EACH (part, parts) {
        const char *path = path_absolute(arena, path_join(arena, folder, *part));
        if (!file_exists(path) || symlink(path, path_join(arena, notes, *part)) != 0)
            return error_set_errno(error, "%s: cannot use this part of fprepro", path);
    }
    setenv(RECORD_VARIABLE, notes, 1);
    put_first(arena, "LD_PRELOAD", path_join(arena, notes, RECORD_PRELOAD));
    /* A sanitized program that the build runs would refuse to start behind another library. */
    put_first(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return true;
}

/* Each link notes its archives again. */
static bool is_same_archive(const struct recorded_step *left, const struct recorded_step *right)
{
    bool same = left && left->kind == STEP_ARCHIVE && text_equal(left->digest, right->digest) &&
                left->arguments.count == right->arguments.count;
    for (size_t i = 0; same && i < left->arguments.count; i++)
        same = left->arguments.items[i].maker == right->arguments.items[i].maker;
    return same;
}

static bool add_notes(struct arena *arena, const char *notes, struct recording *recording,
                      struct error *error)
{
    struct words names = file_list(arena, notes);
    ARRAY_EACH (name, names)
        if (text_ends_with(*name, ".json") &&
            !recording_read(arena, path_join(arena, notes, *name), recording, error))
            return false;
    return true;
}

static bool is_wanted(const struct recorded_step *step)
{
    if (step->kind == STEP_ARCHIVE || flag_matches(TRIALS, step->output))
        return false;
    if (step->kind == STEP_COMPILE) /* a later build may link it */
        return file_exists(step->source) && !text_ends_with(step->output, ")");
    if (file_exists(step->output))
        return true;
    ARRAY_EACH (argument, step->arguments) /* it was moved, unless its sources are gone too */
        if (argument->maker && argument->maker->source && !file_exists(argument->maker->source))
            return false;
    return true;
}

/* The last step for each output, and all that went into those, in the order that they had. */
static struct recorded_steps steps_to_keep(struct arena *arena, const struct recording *recording)
{
    struct table last = {0}, archives = {0};
    ARRAY_EACH (step, recording->steps)
        table_put(arena, &last, step->output, step);
    struct recorded_steps products = {0}, kept = {0};
    ARRAY_EACH (step, recording->steps)
        if (table_get(&last, step->output) == step && is_wanted(step))
            ARRAY_PUSH(arena, products, step);

    bool *is_needed = ARENA_NEW_ARRAY(arena, bool, recording->steps.count);
    struct recorded_steps needed = recording_steps_for(arena, products);
    ARRAY_EACH (step, needed)
        is_needed[*step - recording->steps.items] = true;
    ARRAY_EACH (step, recording->steps) {
        if (!is_needed[step - recording->steps.items] ||
            (step->kind == STEP_ARCHIVE &&
             is_same_archive(table_get(&archives, step->output), step)))
            continue;
        ARRAY_PUSH(arena, kept, step);
        table_put(arena, &archives, step->output, step);
    }
    return kept;
}

static bool was_rewritten(const struct recorded_step *step)
{
    if (!step->source_digest || !file_exists(step->source))
        return false;
    struct digest now = hash_file(step->source);
    return !text_equal(step->source_digest, now.hex);
}

static bool record(struct arena *arena, struct words command, const char *notes,
                   struct recorded_build *build, struct error *error)
{
    struct recording *recording = &build->recording;
    if (!install_parts(arena, notes, error))
        return false;
    prctl(PR_SET_CHILD_SUBREAPER, 0); /* a server that the build starts is not ours to end */
    build->exit_status = attached_exit_status(attached_run(arena, command.items[0], command));

    size_t old_steps = recording->steps.count;
    if (!add_notes(arena, notes, recording, error))
        return false;
    build->new_steps = recording->steps.count - old_steps;
    retrace_compiles(arena, recording, old_steps);
    recording_connect(arena, recording);
    if (!build->new_steps)
        return true;
    struct recorded_steps kept = steps_to_keep(arena, recording);
    ARRAY_EACH (step, kept)
        if (*step >= recording->steps.items + old_steps && was_rewritten(*step))
            words_add_new(arena, &build->rewritten, (*step)->source);
    const char *text = recording_text(arena, recording_folder(arena, recording), kept);
    return file_write_durably(recording->path, text, strlen(text), error) &&
           recording_load(arena, recording->path, recording, error);
}

bool recorder_run(struct arena *arena, struct words command, const char *path,
                  struct recorded_build *build, struct error *error)
{
    *build = (struct recorded_build){.recording.path = path};
    if (!CAN_WATCH)
        return error_set(error, "`record` needs the GNU C library, and this fprepro was built with "
                                "another; list the sources in a `program` test instead");
    if (!path_find_program(arena, command.items[0]))
        return error_set(error, "cannot find the program '%s'%s", command.items[0],
                         strpbrk(command.items[0], " =")
                             ? "; give a line for the shell as: fprepro record -- sh -c 'LINE'"
                             : "");
    if ((file_exists(path) && !recording_read(arena, path, &build->recording, error)) ||
        !file_check_writable(path, error))
        return false;
    if (recording_is_a_copys(&build->recording))
        build->recording = (struct recording){.path = path};

    const char *temporary = getenv("TMPDIR");
    if (!temporary || *temporary != '/' || strpbrk(temporary, " :"))
        temporary = "/tmp";
    const char *notes =
        file_make_unique_folder(arena, path_join(arena, temporary, "fprepro-record-"), error);
    bool recorded = notes && record(arena, command, notes, build, error);
    if (notes)
        file_remove(notes);
    return recorded;
}
