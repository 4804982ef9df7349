#include "hunt/attempt.h"

#include "base/interrupt.h"
#include "testbed/probe_program.h"
#include "toolchain/dialect.h"

#include <stdlib.h>
#include <string.h>

enum {
    TABLE_MARGIN = 256 /* bytes of C around a script */
};

struct attempt {
    struct ground *ground;
    struct arena *arena;
    const struct hunted_variant *hunted;
    const struct subject *subjects;
    struct outcome *outcomes;
    const char *unexplained;
};

void attempt_prepare(const struct ground *ground, struct arena *arena, const struct rules *rules,
                     struct subject *subjects, size_t count)
{
    struct scheduler *scheduler =
        mpfr_buildopt_tls_p() ? ground->builder.workspace->scheduler : NULL;
    scheduler_step_out(scheduler);
    for (size_t i = 0; i < count; i++) {
        if (interrupt_requested())
            subjects[i].script = NULL;
        else
            script_write(arena, rules, ground->memory, &subjects[i]);
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    scheduler_step_in(scheduler);
}

static const char *store(struct ground *ground, struct arena *arena, const char *name,
                         const char *text)
{
    const char *path = build_store_text(&ground->builder, arena, name, text);
    return path ? path : name; /* the workspace has failed, so nothing will be built */
}

struct standalone attempt_program(struct ground *ground, struct arena *arena,
                                  const struct hunted_variant *hunted, const char *text)
{
    const struct probe *build = &hunted->build;
    struct unit unit = {build->compiler, store(ground, arena, "functions.c", text),
                        .flags = words_copy(arena, build->flags)};
    if (dialect_of(build->compiler)->no_warnings)
        words_add(arena, &unit.flags, dialect_of(build->compiler)->no_warnings);
    struct standalone program = {
        .recipe = {.linker = build->linker, .link_flags = build->link_flags}};
    ARRAY_PUSH(arena, program.recipe.units, unit);
    return program;
}

static const char *write_functions(const struct attempt *attempt, struct arena *arena,
                                   const size_t *chosen, size_t count)
{
    struct text text = {.arena = arena};
    unsigned types = 0;
    for (size_t i = 0; i < count; i++)
        types |= routine_usage(attempt->subjects[chosen[i]].routine).types;
    print_headers(&text, types);
    for (size_t i = 0; i < count; i++) {
        const struct subject *subject = &attempt->subjects[chosen[i]];
        print_routine(&text, subject->routine, text_format(arena, "hunted_%zu", i), subject->style);
    }
    return text_string(&text);
}

static const char *write_table(const struct attempt *attempt, struct arena *arena,
                               const size_t *chosen, size_t count)
{
    struct text text = {.arena = arena};
    /* It runs to megabytes, which growing step by step would copy again and again. */
    size_t room = TABLE_MARGIN;
    for (size_t i = 0; i < count; i++)
        room += strlen(attempt->subjects[chosen[i]].script) + TABLE_MARGIN;
    text.bytes = arena_reserve(arena, NULL, &text.capacity, room, 1);
    text_append(
        &text,
        "typedef void function(void *, void *, void *, void *, void *, void *, void *, void *);\n");
    for (size_t i = 0; i < count; i++)
        text_append(&text, "function hunted_%zu;\n", i);
    text_append(&text, "function *const fpk_hunt_functions[] = {");
    for (size_t i = 0; i < count; i++)
        text_append(&text, "hunted_%zu, ", i);
    text_append(
        &text,
        "0};\nunsigned char fpk_hunt_memory[%zu];\nconst unsigned char fpk_hunt_script[] =\n",
        attempt->ground->memory);
    for (size_t i = 0; i < count; i++) {
        const char *script = attempt->subjects[chosen[i]].script;
        text_append(&text, "\"");
        text_append_bytes(&text, script, strlen(script));
        text_append(&text, "\"\n");
    }
    text_append(&text, "\"\";\n");
    return text_string(&text);
}

static struct standalone run_file(const struct attempt *attempt, struct arena *arena,
                                  const size_t *chosen, size_t count)
{
    struct ground *ground = attempt->ground;
    struct standalone program = attempt_program(ground, arena, attempt->hunted,
                                                write_functions(attempt, arena, chosen, count));
    struct arena scratch = {0};
    const char *table =
        store(ground, arena, "script.c", write_table(attempt, &scratch, chosen, count));
    arena_free(&scratch);
    ARRAY_PUSH(arena, program.recipe.units, ground_support_unit(ground, arena, table));
    ARRAY_PUSH(
        arena, program.recipe.units,
        ground_support_unit(ground, arena, workspace_data_path(arena, "harness/hunt/driver.c")));
    standalone_run(&ground->executor, arena, &program, 1);
    return program;
}

/* -1 where there is none. */
static int find_array(const struct routine *routine, unsigned long index)
{
    struct usage usage = routine_usage(routine);
    for (int i = 0; i < routine->variable_count; i++)
        if (usage_has_array(&usage, routine, i) && index-- == 0)
            return i;
    return -1;
}

static struct outcome read_complaint(struct arena *arena, const struct routine *routine,
                                     const char *complaint)
{
    char *rest = (char *)complaint + strcspn(complaint, " ");
    unsigned long numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoul(rest, &rest, 16);
    struct outcome outcome = {OUTCOME_CRASHED, .sample = (unsigned)numbers[0]};
    int variable = find_array(routine, numbers[1]);
    if (text_starts_with(complaint, "signal")) {
        outcome.message = text_format(arena, "it died of signal %lu (%s)", numbers[1],
                                      strsignal((int)numbers[1]));
    } else if (variable < 0 || routine->variables[variable].role != ROLE_OUTPUT ||
               numbers[2] >= (unsigned long)variable_cells(&routine->variables[variable])) {
        outcome.message = "it overwrote the memory of its caller";
    } else {
        outcome =
            (struct outcome){OUTCOME_WRONG, outcome.sample, variable, .cell = (int)numbers[2]};
        for (rest += *rest == ' '; *rest; rest++)
            outcome.got =
                (struct value){outcome.got.low << 4 | strtoul((char[]){*rest, 0}, NULL, 16),
                               outcome.got.high << 4 | outcome.got.low >> 60};
    }
    return outcome;
}

/* Returns NULL, or how the file failed as a whole. */
static const char *read_answers(struct attempt *attempt, struct arena *scratch,
                                const struct standalone *program, const size_t *chosen,
                                size_t count)
{
    if (program->failure)
        return program->failure;
    uint64_t values = 0;
    for (size_t i = 0; i < count; i++) {
        const struct subject *subject = &attempt->subjects[chosen[i]];
        const char *complaint = table_get(&program->answers, text_format(scratch, "%04zx", i));
        attempt->outcomes[chosen[i]] =
            complaint ? read_complaint(attempt->arena, subject->routine, complaint)
                      : (struct outcome){.kind = OUTCOME_RIGHT};
        values += subject->values;
    }
    return probe_number(program, "values") == values ? NULL : "it did not compare every value";
}

static enum outcome_kind kind_of_failure(const struct standalone *program, const char *failure)
{
    struct words excuses =
        WORDS("undefined reference", "undefined symbol", "overflowed by", "will not fit");
    if (!program->build_failed)
        return OUTCOME_CRASHED;
    ARRAY_EACH (excuse, excuses)
        if (strstr(failure, *excuse))
            return OUTCOME_UNLINKABLE;
    return OUTCOME_COMPILER_CRASHED;
}

/* Before any routine is blamed. */
static void check_empty_file(const struct attempt *attempt)
{
    struct arena scratch = {0};
    struct error error;
    const char *failure = run_file(attempt, &scratch, NULL, 0).failure;
    if (failure && !ground_stopped(attempt->ground)) {
        error_set(&error, "%s/%s: a program with no generated function in it fails too:\n%s",
                  attempt->ground->name, attempt->hunted->variant->name, failure);
        workspace_fail(attempt->ground->builder.workspace, &error);
    }
    arena_free(&scratch);
}

/* Returns whether the file failed as a whole. */
static bool settle(struct attempt *attempt, const size_t *chosen, size_t count, bool is_first)
{
    struct arena scratch = {0};
    struct standalone program = run_file(attempt, &scratch, chosen, count);
    const char *failure = read_answers(attempt, &scratch, &program, chosen, count);
    struct outcome outcome = {0};
    if (failure)
        outcome = (struct outcome){kind_of_failure(&program, failure),
                                   attempt->subjects[*chosen].first_sample,
                                   .message = text_trim(attempt->arena, failure)};
    arena_free(&scratch);
    if (failure && is_first)
        check_empty_file(attempt);
    if (!failure || ground_stopped(attempt->ground))
        return false;

    if (count == 1) {
        attempt->outcomes[*chosen] = outcome;
        return true;
    }
    bool explained = settle(attempt, chosen, count / 2, false);
    explained |= settle(attempt, chosen + count / 2, count - count / 2, false);
    if (!explained && outcome.kind != OUTCOME_UNLINKABLE)
        attempt->unexplained = outcome.message;
    return true;
}

struct outcome *attempt_run(struct ground *ground, struct arena *arena,
                            const struct hunted_variant *hunted, const struct subject *subjects,
                            size_t count, const char **unexplained)
{
    struct attempt attempt = {ground, arena, hunted, subjects,
                              .outcomes = ARENA_NEW_ARRAY(arena, struct outcome, count)};
    size_t *chosen = ARENA_NEW_ARRAY(arena, size_t, count), ready = 0;
    for (size_t i = 0; i < count; i++)
        if (subjects[i].script)
            chosen[ready++] = i;
    for (size_t at = 0, most = ground->routines_per_file; at < ready; at += most)
        settle(&attempt, chosen + at, ready - at < most ? ready - at : most, true);
    if (ground_stopped(ground))
        memset(attempt.outcomes, 0, count * sizeof *attempt.outcomes);
    else if (unexplained)
        *unexplained = attempt.unexplained;
    return attempt.outcomes;
}
