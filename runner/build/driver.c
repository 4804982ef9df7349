#include "build/driver.h"

#include "base/file.h"
#include "base/path.h"
#include "build/libraries.h"
#include "toolchain/dialect.h"
#include "toolchain/flag_files.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* What a driver passes on when its tools will read files that they do not report: profiles,
 * whatever a plugin likes, C++ modules, or a response file that is gone before it can be read. A
 * wrapper's own request for a dependency file may leave out the system's headers. */
static const char HIDES_INPUTS[] =
    "-fprofile-use* -fbranch-probabilities -fauto-profile* -fplugin=* -fpass-plugin=* -load "
    "--load-pass-plugin* -fmodules -fmodules-ts -fmodule-file=* -fmodule-mapper=* "
    "-fprebuilt-module-path=* -ivfsoverlay -remap @* -MMD -dependency-file";

/* For inputs that cannot be listed: no other run will have this key. */
static void confine_to_run(struct builder *builder, struct hash *hash)
{
    hash_add_field(hash, "run", builder->workspace->scratch_folder);
}

static struct digest digest_program(struct builder *builder, const char *path)
{
    struct hash hash = hash_begin();
    scheduler_step_out(builder->workspace->scheduler); /* a compiler is tens of megabytes */
    struct digest contents = hash_file_quickly(path);
    scheduler_step_in(builder->workspace->scheduler);
    hash_add_field(&hash, "contents", contents.hex);

    struct arena arena = {0};
    struct words libraries = {0};
    if (!libraries_list(builder->workspace, &arena, path, &libraries))
        confine_to_run(builder, &hash);
    ARRAY_EACH (library, libraries)
        hash_add_field(&hash, "library", cache_file_digest(builder->cache, *library)->hex);
    arena_free(&arena);
    return hash_end(&hash);
}

void driver_hash_program(struct builder *builder, struct hash *hash, const char *path)
{
    struct arena arena = {0};
    struct memo *memo = cache_enter_memo(builder->cache, text_format(&arena, "program %s", path));
    if (!memo->value)
        memo->value = text_copy(builder->workspace->arena, digest_program(builder, path).hex);
    hash_add_field(hash, path, cache_leave_memo(builder->cache, memo));
    arena_free(&arena);
}

static void hash_named_file(struct builder *builder, struct hash *hash, const char *word)
{
    const char *path = word[0] == '/' ? word : strchr(word, '/');
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        driver_hash_program(builder, hash, path);
}

/* gcc and clang indent each command, nvcc puts "#$ " before it. */
static void read_line(struct builder *builder, struct arena *arena, const char *line,
                      struct hash *hash, struct dry_run *dry_run)
{
    struct workspace *workspace = builder->workspace;
    bool is_command = line[0] == ' ' || line[0] == '#';
    if (!is_command && strstr(line, "-Ofast") && strstr(line, "deprecated"))
        dry_run->calls_ofast_deprecated = true;
    if (!is_command && !text_starts_with(line, "Configuration file"))
        return;

    struct words words = {0};
    struct error unclosed_quote;
    words_split(arena, &words, line + strspn(line, "#$ "), &unclosed_quote);
    ARRAY_EACH (word, words) {
        if (flag_matches(HIDES_INPUTS, *word))
            confine_to_run(builder, hash);
        if (strstr(*word, path_name(workspace->scratch_folder)))
            continue; /* a temporary file */
        hash_add_field(hash, "word", *word);
        const char *program = word == words.items ? path_find_program(arena, *word) : NULL;
        hash_named_file(builder, hash, program ? program : *word);
        words_add(workspace->arena, &dry_run->commands, text_copy(workspace->arena, *word));
    }
}

static void hash_environment(struct arena *arena, struct hash *hash)
{
    struct words paths = WORDS("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH");
    ARRAY_EACH (name, paths)
        hash_add_words(hash, *name, tool_search_path(arena, *name));
    struct words others = WORDS("COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_RUN_PATH", "LDEMULATION",
                                "SOURCE_DATE_EPOCH");
    ARRAY_EACH (name, others) {
        const char *value = getenv(*name);
        hash_add_field(hash, *name, value ? value : "");
    }
}

static struct words dry_run_command(struct arena *arena, const struct compiler *compiler,
                                    enum driver_step step, struct words flags)
{
    static const char *const names[LANGUAGE_COUNT] = {"c", "c++", "f95", "cu"};
    const struct dialect *dialect = dialect_of(compiler);
    struct words command = words_copy(arena, compiler->command);
    /* Given a response file, gcc would pass its folders on in another. */
    words_extend(arena, &command, flag_files_expand(arena, flag_files_drop_depfile(arena, flags)));
    if (dialect->dry_run)
        words_add(arena, &command, dialect->dry_run);
    if (step == DRIVER_COMPILES)
        words_extend(arena, &command, WORDS("-c", "-x", names[compiler->language], "/dev/null"));
    else if (dialect->dry_link_input)
        words_add(arena, &command, dialect->dry_link_input);
    return command;
}

static struct dry_run *ask_driver(struct builder *builder, struct arena *arena,
                                  const struct compiler *compiler, struct words command)
{
    struct workspace *workspace = builder->workspace;
    struct dry_run *dry_run = ARENA_NEW(workspace->arena, struct dry_run);
    struct hash hash = hash_begin();
    hash_add_field(&hash, "version", compiler->version);
    hash_environment(arena, &hash);
    ARRAY_EACH (word, command) {
        const char *program = word < command.items + compiler->command.count && **word != '-'
                                  ? path_find_program(arena, *word)
                                  : NULL;
        hash_named_file(builder, &hash, program ? program : *word);
    }

    const char *folder = workspace_new_folder(workspace, arena);
    if (folder && dialect_of(compiler)->dry_run) {
        struct process_result result;
        if (!tool_run(workspace, arena, command, folder, &result))
            confine_to_run(builder, &hash);
        const char *cursor = text_string(&result.errors);
        for (const char *line; (line = text_next_line(arena, &cursor));)
            read_line(builder, arena, line, &hash, dry_run);
    }
    if (folder)
        file_remove(folder);
    dry_run->fingerprint = hash_end(&hash);
    return dry_run;
}

const struct dry_run *driver_dry_run(struct builder *builder, const struct compiler *compiler,
                                     enum driver_step step, struct words flags)
{
    struct arena arena = {0};
    struct words command = dry_run_command(&arena, compiler, step, flags_for_code(&arena, flags));
    struct memo *memo = cache_enter_memo(builder->cache, words_command(&arena, command));
    if (!memo->value)
        memo->value = ask_driver(builder, &arena, compiler, command);
    arena_free(&arena);
    return cache_leave_memo(builder->cache, memo);
}

/* A wrapper may print lines of its own around the answer. */
static const char *find_named_program(struct arena *arena, const char *output)
{
    for (const char *line; (line = text_next_line(arena, &output));) {
        const char *path = path_find_program(arena, text_trim(arena, line));
        if (path)
            return path;
    }
    return NULL;
}

const char *driver_find_program(struct builder *builder, const struct compiler *compiler,
                                const char *name)
{
    struct workspace *workspace = builder->workspace;
    struct arena arena = {0};
    struct words command = words_copy(&arena, compiler->command);
    words_extend(&arena, &command, compiler->cflags);
    const char *option = dialect_of(compiler)->find_program;
    words_add(&arena, &command, text_format(&arena, "%s%s", option ? option : "", name));

    struct memo *memo = cache_enter_memo(builder->cache, words_command(&arena, command));
    if (!memo->value) {
        struct process_result result;
        bool answered =
            option && tool_run(workspace, &arena, command, workspace->scratch_folder, &result);
        const char *path =
            find_named_program(&arena, answered ? text_string(&result.output) : name);
        memo->value = text_copy(workspace->arena, path ? path : "");
    }
    const char *path = cache_leave_memo(builder->cache, memo);
    arena_free(&arena);
    return *path ? path : NULL;
}

struct words driver_match_lld(struct builder *builder, struct arena *arena,
                              const struct compiler *compiler, struct words flags)
{
    flags = words_copy(arena, flags);
    ARRAY_EACH (flag, flags) {
        const char *lld = text_equal(*flag, "-fuse-ld=lld")
                              ? driver_find_program(builder, compiler, "ld.lld")
                              : NULL;
        if (lld && file_exists(text_format(arena, "%s-%ld", lld, compiler->major)))
            *flag = text_format(arena, "%s-%ld", *flag, compiler->major);
    }
    return flags;
}

void driver_hash_linker(struct builder *builder, struct hash *hash, const struct compiler *linker,
                        struct words flags)
{
    const struct dry_run *dry_run = driver_dry_run(builder, linker, DRIVER_LINKS, flags);
    hash_add_field(hash, "driver", dry_run->fingerprint.hex);
    if (!dialect_of(linker)->hides_linker)
        return;

    struct arena arena = {0};
    const char *choice = words_find_prefix(dry_run->commands, "-fuse-ld=");
    struct words names =
        WORDS(choice ? text_format(&arena, "ld.%s", strchr(choice, '=') + 1) : "ld");
    if (words_find_prefix(dry_run->commands, "-flto"))
        words_add(&arena, &names, "lto1");
    struct compiler asked = *linker;
    if (words_find_prefix(flags, "-B"))
        asked.cflags = flags;
    ARRAY_EACH (name, names) {
        const char *path = driver_find_program(builder, &asked, *name);
        if (path)
            driver_hash_program(builder, hash, path);
    }
    arena_free(&arena);
}
