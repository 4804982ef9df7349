/*
 * Drives the stages: suite, plan, build, device, verdict.
 *
 * pipeline_open() plans. A section is then opened as a station, which knows its compilers, its
 * device, and what each variant really does there. A station turns tasks into experiments, and
 * experiments_run() builds and runs those. pipeline_run() does all that for `fprepro run`.
 */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "base/table.h"
#include "device/probe.h"
#include "plan/plan.h"
#include "report/results.h"
#include "verdict/verdict.h"

struct pipeline {
    struct arena *arena;
    const struct settings *settings;
    struct plan plan;
    struct workspace workspace;
    struct cache *cache;
    struct words notes;     /* things to say once */
    bool tolerates_spoiled; /* for `doctor`: a spoiled strict is no error, and must not be used */
    bool compiler_unusable; /* an error came from a compiler that cannot build anything */
};

/* What settles a cell without running it. There is none where `reason` is NULL. */
struct obstacle {
    enum code code;
    const char *reason, *message;
};

/* One variant under one compiler. */
struct variant_setup {
    struct family_variant chosen; /* its flags for this family, and where they were written */
    struct words flags;           /* those, with the pragma and the unroll macro */
    struct behaviour behaviour;   /* as probed */
    const char *unsupported_reason, *unsupported; /* a reason's name, and the words for a person */
    const char *broken_promise;
    bool pragma_honoured; /* proved by a probe and its control */
    bool ineffective;
};

struct station {
    struct pipeline *pipeline;
    const struct section *section;
    struct site site;
    unsigned languages; /* those in use that have a compiler: bit `1 << language` */
    unsigned extra_languages;
    const char *spoiled;          /* what spoils strict, where the pipeline tolerates that */
    struct variant_setup *setups; /* see station_setup() */
    struct table obstacles;       /* test name to the obstacle that its own flags make */
    struct table effects;         /* see setups_is_ineffective() */
};

/* A cell of a task, ready to run or settled without running. */
struct prepared_cell {
    const struct cell *cell;
    struct trial *trial; /* NULL where `result` is already settled: UNSUPPORTED, say */
    struct result result;
};

struct prepared_task {
    const struct task *task;
    struct experiment experiment;      /* with no trials where nothing can run */
    ARRAY(struct prepared_cell) cells; /* as the task's */
};

/* `settings` must outlive it. Close it after a success only. */
bool pipeline_open(struct arena *arena, const struct settings *settings, struct pipeline *pipeline,
                   struct error *error);
void pipeline_close(struct pipeline *pipeline);

/*
 * Identifies the compilers that the section's tests need, and the `extra_languages`; opens the
 * device and runs the probes. A spoiled strict is an error. The station must not move. Close it
 * after a success only.
 */
bool station_open(struct pipeline *pipeline, const struct section *section,
                  unsigned extra_languages, struct station *station, struct error *error);

/* The two halves of station_open(). The first touches no device, and needs no closing. */
bool station_identify(struct pipeline *pipeline, const struct section *section,
                      unsigned extra_languages, struct station *station, struct error *error);
bool station_connect(struct station *station, struct error *error);

void station_close(struct station *station);

/* `variant` is one of the section's, and `language` one of the station's. */
const struct variant_setup *station_setup(const struct station *station,
                                          const struct variant *variant, enum language language);

/*
 * The recipe for a test whose sources of each language get `variant_flags[language]`. It adds what
 * every variant gets: before them the target's and the test's flags, and after them -mfma.
 */
struct recipe station_recipe(const struct station *station, struct arena *arena,
                             const struct test *test,
                             const struct words variant_flags[LANGUAGE_COUNT]);

/* Whether its digests are kept in a reference file. */
bool test_has_reference(const struct test *test);

/* Everything in `prepared` lives in `arena`. */
void station_prepare(struct station *station, struct arena *arena, const struct task *task,
                     struct prepared_task *prepared);

/* Builds and runs them, in parallel. A trial that did not run has ENDING_NOT_RUN. */
void experiments_run(struct site *site, struct experiment **experiments, size_t count);

/* After its experiment ran: settles every cell's result. It is an error if a reference is damaged.
 */
bool station_judge(struct station *station, struct prepared_task *prepared, struct error *error);

/* Called as each selected cell gets its verdict. */
typedef void pipeline_listener(void *context, const struct result *result);

/*
 * Runs the plan. `results` holds every selected cell, even after an error or an interrupt: those
 * that did not run are SKIPPED. It lives in the pipeline's arena.
 */
bool pipeline_run(struct pipeline *pipeline, pipeline_listener *listener, void *context,
                  struct results *results, struct error *error);

/* A cell's result before it has run: SKIPPED. */
struct result pipeline_blank_result(const struct section *section, const struct test *test,
                                    const struct cell *cell);

/* `results` as pipeline_run() starts them, with every selected cell SKIPPED. */
void pipeline_blank_results(struct arena *arena, const struct settings *settings,
                            const struct plan *plan, struct results *results);

/* For `fprepro clean`: empties the work folder of all that fprepro put there. */
bool pipeline_clean(struct arena *arena, const char *work_folder, uint64_t *bytes_freed,
                    struct error *error);

#endif
