/* Opens a section: its compilers, its device and its probes. */
#include "pipeline/pipeline.h"

#include "pipeline/baseline.h"
#include "pipeline/recipe.h"
#include "pipeline/setup.h"
#include "toolchain/flags.h"

#include <sys/utsname.h>

static bool keep_going(struct station *station, struct error *error)
{
    struct workspace *workspace = station->site.workspace;
    return !workspace_stopped(workspace) ||
           error_set(error, "%s", workspace->failed ? workspace->failure.message : "interrupted");
}

static bool tolerate_spoiled(struct station *station, struct error *error)
{
    if (!station->pipeline->tolerates_spoiled)
        return false;
    if (!station->spoiled)
        station->spoiled = text_copy(station->pipeline->arena, error->message);
    error->message[0] = '\0';
    return true;
}

bool station_identify(struct pipeline *pipeline, const struct section *section,
                      unsigned extra_languages, struct station *station, struct error *error)
{
    *station = (struct station){
        .pipeline = pipeline, .section = section, .extra_languages = extra_languages};
    struct site *site = &station->site;
    site->workspace = &pipeline->workspace;
    site->size = section->size;
    site->builder = (struct builder){site->workspace, &site->toolchain, pipeline->cache};

    unsigned wanted = extra_languages;
    ARRAY_EACH (task, section->tasks)
        wanted |= test_languages(task->test);
    bool identified = toolchain_open(site->workspace, section->suite, &section->target, wanted,
                                     &site->toolchain, error);
    if (!keep_going(station, error))
        return false;
    if (!identified) {
        pipeline->compiler_unusable = true;
        return false;
    }

    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (!site->toolchain.compilers[language].missing)
            station->languages |= 1u << language;
    setups_choose_flags(station);
    return baseline_check_flags(station, error) || tolerate_spoiled(station, error);
}

static const char *cross_compiler_hint(const struct station *station)
{
    const char *architecture = station->site.toolchain.architecture;
    struct utsname host;
    if (station->section->target.device.kind != DEVICE_LOCAL || uname(&host) != 0 ||
        text_equal(host.machine, architecture))
        return toolchain_all_packages_hint(station->pipeline->arena, &station->section->target);
    return text_format(station->pipeline->arena,
                       "\nThe compiler builds for %s, and this machine is %s. Name a device with "
                       "--run-under or --remote-host.",
                       architecture, host.machine);
}

static bool survey_platform(struct station *station, struct error *error)
{
    struct words strict_flags[LANGUAGE_COUNT] = {{0}};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (station->languages & 1u << language)
            strict_flags[language] =
                recipe_probe(station, station->pipeline->arena, language, (struct words){0},
                             setups_strict(station, language)->flags)
                    .flags;
    unsigned uses = 0;
    ARRAY_EACH (task, station->section->tasks)
        uses |= task->test->uses;
    if (probe_platform(&station->site, strict_flags, uses, error))
        return true;
    station->pipeline->compiler_unusable = !station->site.device.lost;
    return error_set(error, "target %s: %s%s", station->section->target.name, error->message,
                     cross_compiler_hint(station));
}

static void add_note(struct station *station, const char *note)
{
    words_add_new(station->pipeline->arena, &station->pipeline->notes, note);
}

static void add_notes(struct station *station)
{
    struct arena *arena = station->pipeline->arena;
    const struct section *section = station->section;
    bool prebuilt = flags_link_prebuilt(section->target.ldflags);
    ARRAY_EACH (task, section->tasks)
        prebuilt = prebuilt || flags_link_prebuilt(task->test->ldflags);
    if (prebuilt)
        add_note(station,
                 "Prebuilt libraries are not varied: every variant links the same copy. To "
                 "vary one, list its sources in the test.");

    struct words idle = {0};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        if (!(station->languages & 1u << language))
            continue;
        const struct family *family = station->site.toolchain.compilers[language].family;
        if (family->never_run)
            add_note(station, text_format(arena,
                                          "The flags of the %s family come from its manual, and "
                                          "were never run by fprepro's authors.",
                                          family->name));
        ARRAY_EACH (variant, section->variants) {
            const struct variant_setup *setup = station_setup(station, *variant, language);
            if (setup->ineffective && !setup->unsupported && !setup->broken_promise)
                words_add_new(arena, &idle, (*variant)->name);
        }
    }
    if (idle.count)
        add_note(station,
                 text_format(arena,
                             "On %s, a probe found nothing fused under %s, so contraction is "
                             "not tested there (\"effective\": false).",
                             section->target.name, words_join(arena, idle, ", ")));
}

static bool probe(struct station *station, struct error *error)
{
    bool surveyed = survey_platform(station, error);
    if (!keep_going(station, error) || !surveyed)
        return false;
    setups_probe(station);
    if (station->site.device.lost)
        return error_set(error, "target %s: %s", station->section->target.name,
                         station->site.device.lost);
    return keep_going(station, error) &&
           (baseline_check_probes(station, error) || tolerate_spoiled(station, error));
}

bool station_connect(struct station *station, struct error *error)
{
    struct site *site = &station->site;
    if (!device_open(site->workspace, &station->section->target, &site->device, error))
        return false;
    if (!probe(station, error)) {
        station_close(station);
        return false;
    }
    add_notes(station);
    return true;
}

bool station_open(struct pipeline *pipeline, const struct section *section,
                  unsigned extra_languages, struct station *station, struct error *error)
{
    return station_identify(pipeline, section, extra_languages, station, error) &&
           station_connect(station, error);
}

void station_close(struct station *station)
{
    device_close(&station->site.device);
}
