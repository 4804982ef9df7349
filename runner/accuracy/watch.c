#include "accuracy/watch.h"

#include "accuracy/functions.h"
#include "accuracy/host.h"
#include "build/cache.h"

/* harness/wide/watch.h writes it. */
static const char VALUES[] = "watched-values";

struct words watch_flags(struct arena *arena)
{
    return words_copy(arena, WORDS(text_format(arena, "-DFPREPRO_WATCHED=\"%s\"", VALUES),
                                   "-include", workspace_data_path(arena, "harness/wide/watch.h")));
}

const char *watch_insert(struct arena *arena, struct preprocessed source, const struct watch *watch)
{
    const char *statement =
        watch->count ? text_format(arena,
                                   "{ long fprepro_i = 0; while (fprepro_i < (long)(%s)) "
                                   "fprepro_watch((%s)[fprepro_i++]); }",
                                   watch->count, watch->value)
                     : text_format(arena, "fprepro_watch(%s);", watch->value);
    struct text text = {.arena = arena};
    const char *rest = source.text;
    struct functions functions = functions_find(arena, source.tokens);
    ARRAY_EACH (function, functions) {
        if (!token_is(function->name, watch->function))
            continue;
        /* The body stays a block of its own, since some pragmas must come first in one. */
        const char *body = function->opening->start, *end = function->closing->start + 1;
        text_append(&text, "%.*s{ %s %.*s }", (int)(body - rest), rest, statement,
                    (int)(end - body), body);
        rest = end;
    }
    if (!text.length)
        return NULL;
    text_append(&text, "%s", rest);
    return text.bytes;
}

void watch_keep_values(struct captured *captured)
{
    size_t count = captured->outputs.count;
    if (count && text_equal(captured->outputs.items[count - 1].name, VALUES))
        captured->outputs.items[0] = captured->outputs.items[count - 1];
    else
        captured->is_whole = false;
    captured->outputs.count = captured->is_whole;
}

/* Every target gets the same copy, so that they share its wide runs. */
static const struct test *with_values(struct testbed *testbed, struct arena *scratch,
                                      const struct test *test)
{
    struct arena *arena = testbed->workspace->arena;
    struct memo *memo =
        cache_enter_memo(testbed->cache, text_format(scratch, "watched %p", (const void *)test));
    if (!memo->value) {
        struct test *copy = memo->value = ARENA_NEW(arena, struct test);
        *copy = *test;
        copy->outputs = (__typeof__(copy->outputs)){0};
        ARRAY_EACH (output, test->outputs)
            ARRAY_PUSH(arena, copy->outputs, *output);
        *ARRAY_ADD(arena, copy->outputs) =
            (struct output){.name = VALUES, .format = FPCMP_RAW, .type = FPCMP_F64};
    }
    return cache_leave_memo(testbed->cache, memo);
}

bool watch_recipe(struct builder *builder, struct arena *arena, const struct watch *watch,
                  struct recipe *recipe)
{
    struct recipe plain = *recipe;
    bool is_defined = false;
    recipe->units = (__typeof__(recipe->units)){0};
    ARRAY_EACH (given, plain.units) {
        struct unit *unit = ARRAY_ADD(arena, recipe->units);
        *unit = *given;
        if (language_of(unit->source) > LANGUAGE_CXX || !host_knows_driver(unit->compiler))
            continue;
        struct arena scratch = {0};
        struct preprocessed source =
            preprocessed_read(builder, &scratch, unit, watch_flags(&scratch));
        const char *text = source.text ? watch_insert(&scratch, source, watch) : NULL;
        is_defined |= text && preprocessed_replace(builder, arena, unit, text);
        arena_free(&scratch);
    }
    return is_defined;
}

static bool starts_with_outputs(const struct captured *watched, const struct captured *plain)
{
    bool same = plain->is_whole && watched->outputs.count >= plain->outputs.count;
    for (size_t i = 0; same && i < plain->outputs.count; i++) {
        struct digest own = hash_file(watched->outputs.items[i].path),
                      other = hash_file(plain->outputs.items[i].path);
        same = digest_equal(&own, &other);
    }
    return same;
}

/* Returns why its values cannot be taken for those of the plain trial, or NULL. */
static const char *take_values(const struct experiment *plain, size_t index,
                               struct observation *seen)
{
    const char *function = plain->test->wide.watch.function;
    const struct observation *own = &plain->trials.items[index].observation,
                             *strict = &experiment_baseline(plain)->observation;
    if (seen->ending == ENDING_BUILD_FAILED)
        return text_format(plain->arena, "it does not build with %s watched%s", function,
                           host_first_error(plain->arena, seen->detail));
    if (seen->lacks_output)
        return text_format(plain->arena, "it gives %s no value to watch", function);
    if (seen->ending != ENDING_FINISHED ||
        !starts_with_outputs(&seen->captured, digest_equal(&own->digest, &strict->digest)
                                                  ? &strict->captured
                                                  : &own->captured))
        return text_format(plain->arena, "it gives another result when %s is watched", function);
    watch_keep_values(&seen->captured);
    return NULL;
}

static void give_up(struct trial *trial, const char *why)
{
    trial->observation.ending = ENDING_NOT_RUN;
    trial->observation.detail = why;
}

void watch_run(struct testbed *testbed, const struct experiment *plain, struct experiment *watched)
{
    struct arena *arena = plain->arena;
    const struct watch *watch = &plain->test->wide.watch;
    *watched = (struct experiment){.test = with_values(testbed, arena, plain->test),
                                   .arena = arena,
                                   .timeout = plain->timeout,
                                   .repeat = 1,
                                   .expects_differences = true,
                                   .baseline = plain->baseline};
    bool is_defined = false;
    ARRAY_EACH (given, plain->trials) {
        struct trial *trial = ARRAY_ADD(arena, watched->trials);
        *trial = (struct trial){.name = given->name,
                                .recipe = given->recipe,
                                .mode = given->mode,
                                .exact = true,
                                .captures = true};
        is_defined |= watch_recipe(&testbed->builder, arena, watch, &trial->recipe);
    }
    if (is_defined)
        experiments_run(&testbed->executor, &watched, 1);
    for (size_t i = 0; i < watched->trials.count; i++) {
        struct trial *trial = &watched->trials.items[i];
        const char *why = is_defined ? take_values(plain, i, &trial->observation)
                                     : text_format(arena,
                                                   "`watch` names %s, and no C or C++ source of "
                                                   "the test defines that",
                                                   watch->function);
        if (why)
            give_up(trial, why);
    }
}
