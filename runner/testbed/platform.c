/* The probes of the device and its libraries. Each is a program of its own, so that one which does
 * not build or fit costs only its answer, and no class depends on what else was asked. */
#include "testbed/platform.h"

#include "testbed/probe_program.h"
#include "toolchain/dialect.h"
#include "toolchain/flag_files.h"
#include "toolchain/flags.h"

#include <inttypes.h>

static const struct {
    const char *file;
    enum language language;
} library_probes[USE_COUNT] = {
    [USE_LIBM] = {"libm.c", LANGUAGE_C},
    [USE_COMPLEX] = {"complex.c", LANGUAGE_C},
    [USE_FORTRAN_RUNTIME] = {"fortran-runtime.F90", LANGUAGE_FORTRAN},
    [USE_LONG_DOUBLE] = {"long-double.c", LANGUAGE_C},
    [USE_FLOAT16] = {"float16.c", LANGUAGE_C},
};

static bool has_compiler(const struct executor *executor, enum language language)
{
    const struct compiler *compiler = &executor->toolchain->compilers[language];
    return compiler->family && !compiler->missing;
}

static struct standalone strict_program(const struct executor *executor, struct arena *arena,
                                        const struct words strict_flags[LANGUAGE_COUNT],
                                        enum language language, const char *file)
{
    const struct compiler *compiler = &executor->toolchain->compilers[language];
    struct words flags = flag_files_drop_precompiled(arena, strict_flags[language]);
    /* The user's -std=c89 would hide half of libm. */
    if (language == LANGUAGE_C && dialect_of(compiler)->takes_gnu_c_flags)
        words_add(arena, &flags, "-std=gnu11");
    return probe_program(executor, arena, file, compiler, flags, (struct words){0});
}

static const char *describe_cpu(struct arena *arena, const struct executor *executor,
                                const struct standalone *facts)
{
    const char *cpu = table_get(&facts->answers, "cpu");
    const char *emulator = table_get(&facts->answers, "emulator");
    if (emulator)
        return text_format(arena, "%s emulated on %s", executor->toolchain->architecture,
                           text_trim(arena, emulator));
    return cpu ? text_trim(arena, cpu) : executor->toolchain->architecture;
}

static void read_facts(struct executor *executor, const struct standalone *facts, bool has_gpu,
                       bool as_given, struct platform *platform)
{
    struct arena *arena = executor->workspace->arena;
    const char *libc = table_get(&facts->answers, "libc");
    const char *version = table_get(&facts->answers, "libc-version");
    bool fuses = probe_number(facts, "fma");

    platform->cpu = describe_cpu(arena, executor, facts);
    platform->libc = !libc     ? "unknown"
                     : version ? text_format(arena, "%s %s", libc, version)
                               : text_copy(arena, libc);
    uint64_t vector_bits = probe_number(facts, "vector-bits");
    platform->vector_bits = vector_bits ? text_format(arena, "%" PRIu64, vector_bits) : NULL;
    platform->has_fma = fuses && text_equal(executor->toolchain->architecture, "x86_64");
    /* The feature is about the builds, which may be for an older CPU than the device's. */
    if (platform->has_fma &&
        (as_given || flags_choose_cpu(executor->toolchain->compilers[LANGUAGE_C].cflags)))
        fuses = executor->toolchain->has_x86_fma;
    platform->has_rounding_modes = probe_number(facts, "rounding");
    platform->has_gpu = has_gpu;

    if (libc)
        words_add(arena, &platform->features, text_copy(arena, libc));
    if (fuses)
        words_add(arena, &platform->features, "fma");
    if (platform->has_rounding_modes)
        words_add(arena, &platform->features, "fenv");
    if (has_gpu)
        words_add(arena, &platform->features, "gpu");
}

static const char *read_class(struct arena *arena, const struct standalone *program)
{
    const char *name = program->failure ? NULL : table_get(&program->answers, "class");
    if (name)
        return text_copy(arena, name);
    if (program->failure || !table_get(&program->answers, "hash"))
        return NULL;
    uint64_t hash = probe_number(program, "hash");
    return text_format(arena, "%08" PRIx32, (uint32_t)(hash ^ hash >> 32));
}

bool platform_probe(struct executor *executor, const struct words strict_flags[LANGUAGE_COUNT],
                    unsigned uses, bool as_given, struct platform *platform, struct error *error)
{
    struct arena arena = {0};
    struct standalone programs[USE_COUNT + 2];
    struct standalone *facts = programs, *next = facts + 1, *gpu = NULL,
                      *libraries[USE_COUNT] = {0};

    *facts = strict_program(executor, &arena, strict_flags, LANGUAGE_C, "platform.c");
    if (has_compiler(executor, LANGUAGE_CUDA) && text_equal(executor->toolchain->system, "linux")) {
        gpu = next++;
        *gpu = strict_program(executor, &arena, strict_flags, LANGUAGE_C, "gpu.c");
        words_add(&arena, &gpu->recipe.link_flags, "-ldl");
    }
    for (int use = 0; use < USE_COUNT; use++) {
        if ((uses & 1U << use) && has_compiler(executor, library_probes[use].language)) {
            libraries[use] = next++;
            *libraries[use] =
                strict_program(executor, &arena, strict_flags, library_probes[use].language,
                               library_probes[use].file);
        }
    }
    standalone_run(executor, &arena, programs, (size_t)(next - programs));

    if (facts->failure && !executor->device->lost && !workspace_stopped(executor->workspace) &&
        (facts->build_failed || executor->toolchain->target->microcontroller)) {
        *facts = strict_program(executor, &arena, strict_flags, LANGUAGE_C, "platform.c");
        words_add(&arena, &facts->recipe.units.items[0].flags, "-DPROBE_BARE");
        standalone_run(executor, &arena, facts, 1);
    }

    bool answered = !facts->failure;
    *platform = (struct platform){0};
    if (answered) {
        read_facts(executor, facts, gpu && !gpu->failure && probe_number(gpu, "gpus") > 0, as_given,
                   platform);
        for (int use = 0; use < USE_COUNT; use++)
            if (libraries[use])
                platform->answers[use] = read_class(executor->workspace->arena, libraries[use]);
    } else {
        error_set(error, "cannot %s a small C program: %s", facts->build_failed ? "build" : "run",
                  facts->failure);
    }
    arena_free(&arena);
    return answered;
}

const char *platform_class(struct arena *arena, const struct platform *platform, unsigned uses)
{
    struct words parts = {0};
    for (int use = 0; use < USE_COUNT; use++) {
        if (!(uses & 1U << use))
            continue;
        if (!platform->answers[use])
            return NULL;
        words_add(arena, &parts,
                  text_format(arena, "%s-%s", use_name(use), platform->answers[use]));
    }
    return parts.count > 0 ? words_join(arena, parts, "+") : NULL;
}
