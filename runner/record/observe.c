#include "record/observe.h"

#include "base/archive.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "record/tool_command.h"
#include "suite/files.h"
#include "suite/recording.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char NAMES_NO_FILE[] =
    "-Wl,-[emuyz],* -Wl,-*wrap,* -Wl,-*undefined,* -Wl,-*exclude-libs,*";

struct observation {
    struct arena *arena;
    struct tool_command command;
    const char *folder;
    struct recorded_steps steps;
};

static const char *real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode) && realpath(path, real);
    return is_file ? text_copy(arena, real) : NULL;
}

static const char *digest_text(struct arena *arena, struct digest digest)
{
    return text_copy(arena, digest.hex);
}

static struct recorded_step *new_step(struct observation *seen, enum step_kind kind,
                                      const char *output, struct digest digest)
{
    struct recorded_step *step = ARENA_NEW(seen->arena, struct recorded_step);
    *step = (struct recorded_step){
        .kind = kind, .output = output, .digest = digest_text(seen->arena, digest)};
    if (kind != STEP_ARCHIVE) {
        step->tool = seen->command.tool;
        step->folder = seen->folder;
        step->language = seen->command.language;
    }
    return step;
}

/* Unless it seems to be the value of an option that the table of flags lacks. */
static bool is_operand(const struct observation *seen, const struct flag *flag)
{
    const char *word = flag->words.items[0];
    bool follows_unknown = flag > seen->command.flags.items && flag[-1].class == FLAG_UNKNOWN &&
                           flag[-1].words.count == 1 && flag[-1].spelling[0] == '-';
    return *word != '-' && !(follows_unknown && (!file_exists(word) || file_is_folder(word)));
}

/* The -x that is in force at a flag, or NULL. */
static const char *forced_language(const struct observation *seen, const struct flag *at)
{
    const char *name = NULL;
    for (const struct flag *flag = seen->command.flags.items; flag < at; flag++)
        if (flag_matches("-x -x[acfn]*", flag->words.items[0]))
            name = flag->value ?: flag->spelling + strlen("-x");
    return text_equal(name, "none") ? NULL : name;
}

static bool is_header(const struct observation *seen, const struct flag *flag)
{
    const char *forced = forced_language(seen, flag);
    return is_operand(seen, flag) &&
           (forced ? flag_matches("*-header", forced) : files_role(flag->spelling) == FILE_HEADER);
}

/* LANGUAGE_COUNT for what is no source. */
static enum language source_language(const struct observation *seen, const struct flag *flag)
{
    if (!is_operand(seen, flag) || is_header(seen, flag))
        return LANGUAGE_COUNT;
    const char *forced = forced_language(seen, flag);
    if (forced)
        return flag_matches("c++*", forced)  ? LANGUAGE_CXX
               : flag_matches("f*", forced)  ? LANGUAGE_FORTRAN
               : flag_matches("cu*", forced) ? LANGUAGE_CUDA
                                             : LANGUAGE_C;
    if (flag_matches("*.c", flag->spelling) && seen->command.language == LANGUAGE_CXX)
        return LANGUAGE_CXX;
    return language_of(flag->spelling);
}

static bool is_only_for_links(const struct flag *flag)
{
    return flag->class == FLAG_LINK && !flag_matches("-stdlib=* -*specs=* -*specs", flag->spelling);
}

static struct recorded_step *add_compile(struct observation *seen, const struct flag *source,
                                         const char *output, struct digest digest)
{
    struct arena *arena = seen->arena;
    struct recorded_step *step = new_step(seen, STEP_COMPILE, output, digest);
    const char *forced = forced_language(seen, source);
    if (!is_header(seen, source))
        step->language = source_language(seen, source);
    else if (forced)
        step->language = text_starts_with(forced, "c++") ? LANGUAGE_CXX : LANGUAGE_C;
    else
        forced = step->language == LANGUAGE_CXX ? "c++-header" : "c-header";
    step->source = path_absolute(arena, source->spelling);
    step->source_as_typed = source->spelling;
    step->source_digest = digest_text(arena, hash_file(step->source));
    ARRAY_EACH (flag, seen->command.flags)
        if (!is_operand(seen, flag) && !is_only_for_links(flag) &&
            !flag_matches("-c -E -S -emit-llvm -x -x[acfn]*", flag->words.items[0]))
            words_extend(arena, &step->flags, flag->words);
    step->flags = flags_resolve_paths(arena, step->flags, seen->folder);
    if (forced)
        words_extend(arena, &step->flags, WORDS("-x", forced));
    ARRAY_PUSH(arena, seen->steps, step);
    return step;
}

/* NULL for standard output. */
static const char *compile_output(const struct observation *seen, const struct flag *source)
{
    const struct tool_command *command = &seen->command;
    if (command->output || tool_command_has(command, "-E"))
        return command->output;
    if (is_header(seen, source))
        return text_format(seen->arena, "%s.gch", source->spelling);
    bool is_text = tool_command_has(command, "-S");
    const char *extension =
        tool_command_has(command, "-emit-llvm") ? (is_text ? "ll" : "bc") : (is_text ? "s" : "o");
    return text_format(seen->arena, "%s.%s", path_stem(seen->arena, source->spelling), extension);
}

/* Also those that stop short of an object, from which a later one may go on. */
static void observe_compiles(struct observation *seen)
{
    ARRAY_EACH (flag, seen->command.flags) {
        if (is_header(seen, flag) ? tool_command_has(&seen->command, "-E -S")
                                  : source_language(seen, flag) == LANGUAGE_COUNT)
            continue;
        const char *output = real_path(seen->arena, compile_output(seen, flag) ?: "");
        if (output)
            add_compile(seen, flag, output, hash_file(output));
    }
}

/* To precompile one takes no -c. */
static bool has_only_headers(const struct observation *seen)
{
    bool has_header = false;
    ARRAY_EACH (flag, seen->command.flags) {
        if (is_operand(seen, flag) && !is_header(seen, flag))
            return false;
        has_header |= is_header(seen, flag);
    }
    return has_header;
}

/* What an archive holds says more than the commands that made it, which may be many. */
static void observe_archive(struct observation *seen, const char *path, struct digest digest)
{
    struct arena scratch = {0}, *arena = seen->arena;
    struct archive members;
    struct error no_archive;
    if (text_ends_with(path, ".a") && archive_read(&scratch, path, &members, &no_archive)) {
        struct recorded_step *step = new_step(seen, STEP_ARCHIVE, path, digest);
        ARRAY_EACH (member, members)
            *ARRAY_ADD(arena, step->arguments) = (struct recorded_argument){
                .word = text_copy(arena, path_name(member->name)),
                .path = path_join(arena, path_folder(arena, path), member->name),
                .digest = digest_text(arena, hash_bytes(member->bytes, member->length)),
            };
        ARRAY_PUSH(arena, seen->steps, step);
    }
    arena_free(&scratch);
}

static const char *find_library(const struct observation *seen, const char *name, bool is_static)
{
    struct arena *arena = seen->arena;
    struct words files = {0};
    if (*name != ':' && !is_static)
        words_add(arena, &files, text_format(arena, "lib%s.so", name));
    words_add(arena, &files, *name == ':' ? name + 1 : text_format(arena, "lib%s.a", name));
    struct words folders = {0}, options = WORDS("-L*", "-B*");
    ARRAY_EACH (option, options)
        ARRAY_EACH (flag, seen->command.flags)
            if (flag_matches(*option, flag->spelling) && flag->value)
                words_add(arena, &folders, flag->value);
    words_add(arena, &folders, "/usr/local/lib"); /* where the build may have installed its own */
    ARRAY_EACH (folder, folders)
        ARRAY_EACH (file, files) {
            const char *path = real_path(arena, path_join(arena, *folder, *file));
            if (path)
                return path;
        }
    return NULL;
}

/* Such a file is not traced, so a project's own must never be taken for one. */
static bool is_the_systems(const struct observation *seen, const char *path)
{
    struct words folders =
        WORDS("/usr/lib", "/usr/lib32", "/usr/lib64", "/lib", "/lib32", "/lib64", "/usr/*-*-*/lib");
    ARRAY_EACH (folder, folders)
        if (fnmatch(*folder, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return fnmatch(*folder, seen->folder, FNM_PATHNAME | FNM_LEADING_DIR) != 0;
    return false;
}

static struct recorded_argument link_input(struct observation *seen, const struct flag *flag,
                                           bool is_static)
{
    struct arena *arena = seen->arena;
    struct recorded_argument input = {
        .word = is_operand(seen, flag) ? path_absolute(arena, flag->spelling) : flag->spelling};
    const char *path = is_operand(seen, flag)
                           ? real_path(arena, input.word)
                           : find_library(seen, input.word + strlen("-l"), is_static);
    if (path && !is_the_systems(seen, path)) {
        struct digest digest = hash_file(path);
        input.path = path;
        input.digest = digest_text(arena, digest);
        observe_archive(seen, path, digest);
    }
    return input;
}

/* The compiler kept this object to itself, so it gets a name and a digest of our making. */
static struct recorded_argument link_source(struct observation *seen, const struct flag *source,
                                            const struct recorded_step *link)
{
    const char *name = text_format(seen->arena, "%s(%s)", link->output, source->spelling);
    const char *identity = text_format(seen->arena, "%s %s", link->digest, name);
    const struct recorded_step *compile =
        add_compile(seen, source, name, hash_bytes(identity, strlen(identity)));
    return (struct recorded_argument){.word = name, .path = name, .digest = compile->digest};
}

/* The lowest bit says whether -l takes only archives, and the others are what --push-state saved.
 */
static unsigned follow_static_state(unsigned states, const char *word)
{
    if (flag_matches("-Wl,-*Bstatic -Wl,-static -Wl,--static -Wl,-dn -Wl,-non_shared", word))
        return states | 1;
    if (flag_matches("-Wl,-*Bdynamic -Wl,-dy -Wl,-call_shared", word))
        return states & ~1u;
    if (flag_matches("-Wl,-*push-state", word))
        return states << 1 | (states & 1);
    return flag_matches("-Wl,-*pop-state", word) ? states >> 1 : states;
}

static void observe_link(struct observation *seen)
{
    struct arena *arena = seen->arena;
    const struct tool_command *command = &seen->command;
    const char *output = real_path(arena, command->output ?: "a.out");
    if (!output)
        return;
    struct recorded_step *link =
        new_step(seen,
                 tool_command_has(command, "-r")                 ? STEP_PARTIAL_LINK
                 : tool_command_has(command, "-shared --shared") ? STEP_SHARED_LIBRARY
                                                                 : STEP_EXECUTABLE,
                 output, hash_file(output));
    unsigned static_states = tool_command_has(command, "-static --static -static-pie");
    bool has_input = false;
    ARRAY_EACH (flag, command->flags) {
        const char *first = flag->words.items[0];
        static_states = follow_static_state(static_states, first);
        if (flag_matches("-x -x[acfn]*", first))
            continue;
        if (source_language(seen, flag) != LANGUAGE_COUNT) {
            ARRAY_PUSH(arena, link->arguments, link_source(seen, flag, link));
        } else if (is_operand(seen, flag) ||
                   (flag->class == FLAG_LINK && flag_matches("-l*", first))) {
            if (is_header(seen, flag))
                continue; /* headers give no code */
            ARRAY_PUSH(arena, link->arguments, link_input(seen, flag, static_states & 1));
        } else {
            struct words words = flag_matches(NAMES_NO_FILE, first)
                                     ? flag->words
                                     : flags_resolve_paths(arena, flag->words, seen->folder);
            ARRAY_EACH (word, words)
                ARRAY_ADD(arena, link->arguments)->word = *word;
            continue;
        }
        has_input = has_input || link->arguments.items[link->arguments.count - 1].path;
    }
    if (has_input)
        ARRAY_PUSH(arena, seen->steps, link);
}

bool observe_command(struct arena *arena, const char *program, struct words arguments,
                     const char *notes, struct error *error)
{
    struct observation seen = {.arena = arena, .folder = path_absolute(arena, ".")};
    if (!tool_command_read(arena, program, arguments, &seen.command))
        return true;
    if (tool_command_has(&seen.command, "-c -dc --compile -E -S") || has_only_headers(&seen))
        observe_compiles(&seen);
    else
        observe_link(&seen);

    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const char *text = recording_text(arena, NULL, seen.steps);
    return !seen.steps.count ||
           file_write(text_format(arena, "%s/%012lld%09ld-%d.json", notes, (long long)now.tv_sec,
                                  now.tv_nsec, (int)getpid()),
                      text, strlen(text), error);
}
