#include "testbed/open.h"

#include "testbed/baseline.h"
#include "testbed/cell_probes.h"
#include "testbed/recorded_notes.h"
#include "testbed/variant_probes.h"
#include "testbed/variants.h"
#include "toolchain/flags.h"

#include <sys/utsname.h>

static bool keep_going(struct testbed *testbed, struct error *error)
{
    struct workspace *workspace = testbed->workspace;
    return !workspace_stopped(workspace) ||
           error_set(error, "%s", workspace->failed ? workspace->failure.message : "interrupted");
}

static bool tolerate_spoiled(struct testbed *testbed, struct error *error)
{
    if (!testbed->tolerates_spoiled)
        return false;
    if (!testbed->spoiled)
        testbed->spoiled = text_copy(testbed->workspace->arena, error->message);
    error->message[0] = '\0';
    return true;
}

bool testbed_identify(struct testbed *testbed, struct error *error)
{
    const struct target_plan *target_plan = testbed->plan;
    testbed->builder = (struct builder){testbed->workspace, &testbed->toolchain, testbed->cache};
    testbed->executor = (struct executor){testbed->workspace, &testbed->toolchain,
                                          &testbed->builder, &testbed->device, target_plan->size};

    unsigned wanted = testbed->extra_languages;
    ARRAY_EACH (test_plan, target_plan->tests)
        wanted |= test_languages(test_plan->test);
    bool identified = toolchain_open(testbed->workspace, target_plan->suite, &target_plan->target,
                                     wanted, &testbed->toolchain, error);
    if (!keep_going(testbed, error))
        return false;
    if (!identified) {
        testbed->compiler_unusable = true;
        return false;
    }

    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (!testbed->toolchain.compilers[language].missing)
            testbed->languages |= 1u << language;
    variants_choose_flags(testbed);
    testbed->basis = (struct recipe_basis){
        .toolchain = &testbed->toolchain,
        .harness_folder = workspace_data_path(testbed->workspace->arena, "harness"),
        .size = target_plan->size,
        .fortran_strict = testbed_strict(testbed, LANGUAGE_FORTRAN)->flags,
    };
    return baseline_check_flags(testbed, error) || tolerate_spoiled(testbed, error);
}

static const char *cross_compiler_hint(const struct testbed *testbed)
{
    const char *architecture = testbed->toolchain.architecture;
    struct utsname host;
    if (testbed->plan->target.device.kind != DEVICE_LOCAL || uname(&host) != 0 ||
        text_equal(host.machine, architecture))
        return toolchain_all_packages_hint(testbed->workspace->arena, &testbed->plan->target);
    return text_format(testbed->workspace->arena,
                       "\nThe compiler builds for %s, and this machine is %s. Name a device with "
                       "--run-under or --remote-host.",
                       architecture, host.machine);
}

static bool survey_platform(struct testbed *testbed, struct error *error)
{
    struct words strict_flags[LANGUAGE_COUNT] = {{0}};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (testbed->languages & 1u << language)
            strict_flags[language] = testbed_probe(testbed, testbed->workspace->arena, language,
                                                   testbed_strict(testbed, language)->flags)
                                         .flags;
    unsigned uses = 0;
    ARRAY_EACH (test_plan, testbed->plan->tests)
        uses |= test_plan->test->uses;
    bool as_given = testbed->settings->as_given;
    if (platform_probe(&testbed->executor, strict_flags, uses, as_given, &testbed->platform,
                       error)) {
        testbed->basis.adds_fma = testbed->platform.has_fma && !as_given;
        return true;
    }
    testbed->compiler_unusable = !testbed->device.lost;
    return error_set(error, "target %s: %s%s", testbed->plan->target.name, error->message,
                     cross_compiler_hint(testbed));
}

static void add_notes(struct testbed *testbed)
{
    struct arena *arena = testbed->workspace->arena;
    const struct target_plan *target_plan = testbed->plan;
    bool prebuilt = flags_link_prebuilt(target_plan->target.ldflags);
    ARRAY_EACH (test_plan, target_plan->tests)
        prebuilt = prebuilt || flags_link_prebuilt(test_plan->test->ldflags);
    if (prebuilt)
        testbed_note(testbed,
                     "Prebuilt libraries are not varied: every variant links the same copy. To "
                     "vary one, list its sources in the test.");

    recorded_notes_add(testbed);

    struct words idle = {0};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        if (!(testbed->languages & 1u << language))
            continue;
        const struct family *family = testbed->toolchain.compilers[language].family;
        if (family->never_run)
            testbed_note(testbed,
                         text_format(arena,
                                     "The flags of the %s family come from its manual, and "
                                     "were never run by fprepro's authors.",
                                     family->name));
        ARRAY_EACH (variant, target_plan->variants) {
            const struct probed_variant *probed = testbed_variant(testbed, *variant, language);
            if (probed->obstacle.kind || probed->broken_promise)
                continue;
            if (probed->loss)
                testbed_note(
                    testbed,
                    text_format(arena,
                                "On %s, %s is not effective for %s (\"effective\": false). %s",
                                target_plan->target.name, (*variant)->name, language_name(language),
                                probed->loss));
            else if (probed->fuses_nothing)
                words_add_new(arena, &idle, (*variant)->name);
        }
    }
    if (idle.count)
        testbed_note(testbed,
                     text_format(arena,
                                 "On %s, a probe found nothing fused under %s, so contraction is "
                                 "not tested there (\"effective\": false).",
                                 target_plan->target.name, words_join(arena, idle, ", ")));
}

static void probe_builds(struct testbed *testbed)
{
    struct arena arena = {0};
    struct probe_set set = {.arena = &arena};
    struct words unknown = {0};
    variant_probes_run(testbed, &set, &unknown);
    if (!testbed->device.lost)
        cell_probes_run(testbed, &set, &unknown);
    if (unknown.count) {
        testbed->unknown_flags = text_format(
            testbed->workspace->arena,
            "On %s, strict is built with flags that fprepro does not know: %s. "
            "The probes saw no harm from them, which does not prove that there is none.",
            testbed->plan->target.name, words_join(&arena, unknown, ", "));
        testbed_note(testbed, testbed->unknown_flags);
    }
    arena_free(&arena);
}

static bool probe(struct testbed *testbed, struct error *error)
{
    bool surveyed = survey_platform(testbed, error);
    if (!keep_going(testbed, error) || !surveyed)
        return false;
    probe_builds(testbed);
    if (testbed->device.lost)
        return error_set(error, "target %s: %s", testbed->plan->target.name, testbed->device.lost);
    return keep_going(testbed, error) &&
           (baseline_check_probes(testbed, error) || tolerate_spoiled(testbed, error));
}

bool testbed_connect(struct testbed *testbed, struct error *error)
{
    if (!device_open(testbed->workspace, &testbed->plan->target, &testbed->device, error))
        return false;
    if (!probe(testbed, error)) {
        testbed_close(testbed);
        return false;
    }
    add_notes(testbed);
    return true;
}

bool testbed_open(struct testbed *testbed, struct error *error)
{
    return testbed_identify(testbed, error) && testbed_connect(testbed, error);
}

void testbed_close(struct testbed *testbed)
{
    device_close(&testbed->device);
}
