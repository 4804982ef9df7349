#include "build/program.h"

#include "base/file.h"
#include "base/path.h"
#include "build/assemble.h"
#include "build/harness.h"
#include "toolchain/flags.h"

static struct words posix_flags(struct arena *arena)
{
    return words_copy(arena, WORDS("-D_XOPEN_SOURCE=700", "-D_FILE_OFFSET_BITS=64"));
}

static struct words watcher_flags(struct arena *arena, const struct recipe *recipe,
                                  unsigned rounding)
{
    /* A variant or a test may choose another ABI than the target's. */
    static const char ABI_FLAGS[] = "-m32 -m64 -mx32 -mabi=* -mfloat-abi=*";
    struct words flags = posix_flags(arena);
    words_add(arena, &flags, "-fPIC");
    ARRAY_EACH (flag, recipe->link_flags)
        if (flag_matches(ABI_FLAGS, *flag))
            words_add(arena, &flags, *flag);
    if (rounding)
        words_add(arena, &flags, text_format(arena, "-DFPK_PROGRAM_ROUNDING=%u", rounding));
    return flags;
}

/* Where only the recipe's ABI keeps it from compiling, the failure is that recipe's. */
static bool compile_watcher(struct builder *builder, struct arena *arena,
                            const struct recipe *recipe, unsigned rounding,
                            struct artifact *watcher)
{
    const char *source = workspace_data_path(arena, "harness/program/watcher.c");
    if (harness_compile(builder, arena, source, watcher_flags(arena, recipe, rounding), watcher))
        return true;
    struct artifact plain;
    if (!harness_compile(builder, arena, source,
                         watcher_flags(arena, &(struct recipe){0}, rounding), &plain))
        harness_fail_run(builder, plain.log);
    return false;
}

bool build_program(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                   const struct objects *objects, unsigned rounding, struct artifact *executable,
                   struct libraries *libraries)
{
    struct artifact watcher = {0};
    if (!compile_watcher(builder, arena, recipe, rounding, &watcher)) {
        *executable = (struct artifact){.log = watcher.log};
        return false;
    }
    struct assembled assembled;
    if (!build_assemble(builder, arena, recipe, objects, &assembled)) {
        *executable = (struct artifact){.log = assembled.log};
        return false;
    }
    *libraries = assembled.libraries;

    /* The watcher calls main, which may be in an archive. */
    struct words paths = words_copy(arena, WORDS(watcher.path));
    struct words flags = words_copy(arena, recipe->link_flags);
    words_extend(arena, &paths, assembled.inputs);
    /* nvcc has no -Wl, and flang no -Xlinker. */
    bool is_nvcc = recipe->linker->family->driver == DRIVER_NVCC;
    words_add(arena, &flags, is_nvcc ? "-Xlinker=--wrap=main" : "-Wl,--wrap=main");
    return build_link(builder, arena, recipe->linker, paths, flags, executable);
}

struct agent_build {
    struct builder *builder;
    struct arena *arena;
    struct words sources;
    size_t own_sources; /* the first of them; the rest are fpcmp's and the harness's */
    struct artifact *objects;
};

static void add_sources(struct arena *arena, struct words *sources, const char *folder,
                        const char *prefix)
{
    folder = workspace_data_path(arena, folder);
    struct words names = file_list(arena, folder);
    ARRAY_EACH (name, names)
        if (text_starts_with(*name, prefix) && text_ends_with(*name, ".c"))
            words_add(arena, sources, path_join(arena, folder, *name));
}

static void compile_source(void *context, size_t index)
{
    struct agent_build *build = context;
    struct arena *arena = build->arena;
    harness_compile(build->builder, arena, build->sources.items[index],
                    index < build->own_sources ? posix_flags(arena) : (struct words){0},
                    &build->objects[index]);
}

bool build_agent(struct builder *builder, struct arena *arena, struct artifact *agent)
{
    struct agent_build build = {.builder = builder, .arena = arena};
    add_sources(arena, &build.sources, "harness/program", "agent_");
    add_sources(arena, &build.sources, "harness/program", "judge_");
    build.own_sources = build.sources.count;
    add_sources(arena, &build.sources, "fpcmp", "");
    static const char *const shared[] = {"harness/record.c", "harness/posix_channel.c",
                                         "harness/sha256.c"};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        words_add(arena, &build.sources, workspace_data_path(arena, shared[i]));
    build.objects = ARENA_NEW_ARRAY(arena, struct artifact, build.sources.count);
    scheduler_map(builder->workspace->scheduler, build.sources.count, compile_source, &build);

    struct words objects = {0};
    for (size_t i = 0; i < build.sources.count; i++) {
        *agent = build.objects[i];
        if (agent->log)
            return harness_fail_run(builder, agent->log);
        words_add(arena, &objects, agent->path);
    }
    return build_link(builder, arena, toolchain_linker(builder->toolchain), objects,
                      (struct words){0}, agent) ||
           harness_fail_run(builder, text_format(arena,
                                                 "the agent that compares outputs on the board "
                                                 "does not link; check the target's `ldflags`:\n%s",
                                                 agent->log));
}
