#include "accuracy/host.h"

#include "build/cache.h"
#include "testbed/open.h"
#include "toolchain/flags.h"

#include <string.h>
#include <sys/utsname.h>

bool host_knows_driver(const struct compiler *compiler)
{
    return compiler->family->driver == DRIVER_GCC || compiler->family->driver == DRIVER_CLANG;
}

const char *host_first_error(struct arena *arena, const char *log)
{
    for (const char *line; log && (line = text_next_line(arena, &log));)
        if (strcasestr(line, "error: ") || strstr(line, "undefined reference") ||
            strstr(line, "relocation truncated"))
            return text_format(arena, " (%s)", text_shorten(arena, line, 300));
    return "";
}

bool host_is_own(const struct testbed *testbed)
{
    struct utsname machine;
    if (testbed->plan->target.device.kind != DEVICE_LOCAL || uname(&machine) != 0 ||
        !text_equal(machine.machine, testbed->toolchain.architecture))
        return false;
    for (enum language language = 0; language < LANGUAGE_CUDA; language++)
        if (testbed->languages & 1u << language &&
            !host_knows_driver(&testbed->toolchain.compilers[language]))
            return false;
    return true;
}

/* The same tests at the same size, under strict alone. */
static struct target_plan *plan_host(struct arena *arena, const struct target_plan *served)
{
    struct target_plan *plan = ARENA_NEW(arena, struct target_plan);
    *plan =
        (struct target_plan){.suite = served->suite,
                             .target = {.name = "this machine", .folder = served->target.folder},
                             .size = served->size,
                             .strict = served->strict};
    plan->target.compilers[LANGUAGE_C] = words_copy(arena, WORDS("cc"));
    ARRAY_PUSH(arena, plan->variants, plan->strict);
    ARRAY_EACH (planned, served->tests) {
        struct test_plan alone = {.test = planned->test};
        ARRAY_PUSH(arena, alone.cells, ((struct cell){planned->test->name, plan->strict, false}));
        ARRAY_PUSH(arena, plan->tests, alone);
    }
    return plan;
}

static struct host open_host(struct arena *arena, const struct testbed *served)
{
    struct host host = {.testbed = ARENA_NEW(arena, struct testbed)};
    *host.testbed = (struct testbed){.workspace = served->workspace,
                                     .cache = served->cache,
                                     .settings = served->settings,
                                     .plan = plan_host(arena, served->plan)};
    struct error error;
    if (!testbed_open(host.testbed, &error))
        return (struct host){.failure = text_copy(arena, error.message)};
    return host;
}

struct host host_for(struct testbed *served)
{
    if (host_is_own(served))
        return (struct host){.testbed = served};
    struct arena *arena = served->workspace->arena;
    struct memo *memo = cache_enter_memo(
        served->cache, text_format(arena, "host for %p", (const void *)served->plan));
    if (!memo->value) {
        struct host host = open_host(arena, served);
        memo->value = ARENA_NEW(arena, struct host);
        *(struct host *)memo->value = host;
    }
    return *(struct host *)cache_leave_memo(served->cache, memo);
}

struct words host_macros(struct arena *arena, const struct testbed *served)
{
    struct words macros = {0};
    struct flag_list flags = flags_parse(arena, served->toolchain.compilers[LANGUAGE_C].cflags);
    ARRAY_EACH (flag, flags)
        if (text_starts_with(flag->spelling, "-D") || text_starts_with(flag->spelling, "-U") ||
            text_starts_with(flag->spelling, "-I") || text_starts_with(flag->spelling, "-std="))
            words_add(arena, &macros, flag->spelling);
    return macros;
}
