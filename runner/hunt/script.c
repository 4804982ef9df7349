#include "hunt/script.h"

enum {
    ALIGNMENT = 16,
    LONGEST_SPELLING = 4,    /* of a byte */
    CELLS_PER_ROUTINE = 500, /* in all its samples together */
    FEWEST_SAMPLES = 6,
    MOST_SAMPLES = 55,
    LONE_SAMPLES = 440, /* for one operation by itself, which only its inputs can trip */
    NESTED_SAMPLES = 2,
    TAME_SAMPLES = 12,
    REDUCING_FACTOR = 3, /* a reduction must not lose a bug that few inputs show */
    HOPELESS = 4         /* failures in a row, with no success */
};

/* As briefly as C allows. A digit might continue the escape before it. */
static size_t spell_byte(char *spelling, unsigned byte)
{
    size_t length = 0;
    if (byte > '?' ? byte <= '~' && byte != '\\' : byte > '"' && byte < '0') {
        *spelling = (char)byte;
        return 1;
    }
    spelling[length++] = '\\';
    for (int shift = byte >= 64 ? 6 : byte >= 8 ? 3 : 0; shift >= 0; shift -= 3)
        spelling[length++] = (char)('0' + (byte >> shift & 7));
    return length;
}

static void put_byte(struct text *script, unsigned byte)
{
    char spelling[LONGEST_SPELLING];
    text_append_bytes(script, spelling, spell_byte(spelling, byte));
}

static void put_pair(struct text *script, unsigned number)
{
    put_byte(script, number >> 8);
    put_byte(script, number & 255);
}

static unsigned byte_of(struct value value, int index)
{
    return (index < 8 ? value.low : value.high) >> 8 * (index % 8) & 255;
}

static void put_value(struct text *script, const struct format *format, struct value value)
{
    int last = 0;
    while (last < format->bytes && !byte_of(value, last))
        last++;
    char spelling[LONGEST_SPELLING * (1 + sizeof value)];
    size_t length = spell_byte(spelling, (unsigned)(format->bytes - last));
    for (int i = format->bytes; i-- > last;)
        length += spell_byte(spelling + length, byte_of(value, i));
    text_append_bytes(script, spelling, length);
}

static void put_arrays(struct text *script, const struct formats *formats,
                       const struct routine *routine, const struct usage *usage)
{
    put_byte(script, (unsigned)usage->arrays);
    for (int i = 0; i < routine->variable_count; i++) {
        const struct variable *variable = &routine->variables[i];
        const struct format *format = &formats->of[variable->type];
        if (!usage_has_array(usage, routine, i))
            continue;
        put_byte(script, variable->role == ROLE_OUTPUT);
        put_byte(script, (unsigned)format->bytes);
        put_byte(script, (unsigned)format->stride);
        put_pair(script, (unsigned)variable_cells(variable));
        put_value(script, format,
                  value_of_double(format, format->exponent_bits ? __builtin_inf() : 0));
    }
}

/* Returns how many values it checks. */
static size_t put_sample(struct text *script, const struct formats *formats,
                         const struct sample *sample)
{
    size_t values = 0;
    for (int i = 0; i < MOST_VARIABLES; i++)
        for (int cell = 0; sample->before[i] && cell < variable_cells(&sample->variables[i]);
             cell++)
            put_value(script, &formats->of[sample->variables[i].type], sample->before[i][cell]);
    for (int i = 0; i < MOST_VARIABLES; i++) {
        for (int cell = 0; sample->after[i] && cell < variable_cells(&sample->variables[i]);
             cell++) {
            const struct legal *legal = sample->after[i][cell];
            put_byte(script, (unsigned)legal->count);
            for (size_t choice = 0; choice < legal->count; choice++)
                put_value(script, legal->format, legal->items[choice].value);
            values++;
        }
    }
    return values;
}

/* None where the target or the promise cannot take the routine. */
static unsigned count_samples(const struct rules *rules, size_t memory,
                              const struct routine *routine, const struct usage *usage)
{
    bool is_tame = rules->promise == PROMISE_ANY_ORDER;
    for (enum type type = 0; type < TYPE_COUNT; type++)
        if (usage->types & 1u << type && !rules->formats->of[type].digits)
            return 0;
    size_t cells = 0, bytes = 0;
    for (int i = 0; i < routine->variable_count; i++) {
        if (!usage_has_array(usage, routine, i))
            continue;
        size_t own = (size_t)variable_cells(&routine->variables[i]);
        cells += own;
        bytes +=
            (own + 1) * (size_t)rules->formats->of[routine->variables[i].type].stride + ALIGNMENT;
    }
    if (!usage->stores || !cells || bytes > memory || usage->arrays > MOST_ARRAYS ||
        (usage->half_fma && !rules->formats->has_half_fma) ||
        (is_tame && usage->traits & APPROXIMATED))
        return 0;
    size_t most = is_tame ? TAME_SAMPLES : MOST_SAMPLES, count = CELLS_PER_ROUTINE / cells;
    if (usage->operations == 1 && usage->stores == 1 && !is_tame)
        return LONE_SAMPLES;
    if (usage->loops >= MOST_DEPTH)
        return NESTED_SAMPLES;
    return (unsigned)(count < FEWEST_SAMPLES ? FEWEST_SAMPLES : count > most ? most : count);
}

/* The first promise that allows this routine all that `promise` does. */
static enum promise strictest_alike(const struct routine *routine, enum promise promise)
{
    unsigned read = 0, assigned = 0;
    for (int i = 0; i < routine->statement_count; i++) {
        const struct statement *statement = &routine->statements[i];
        read |= statement_reads(statement);
        assigned |= statement->target ? 1u << statement->target->variable : 0;
    }
    if (promise == PROMISE_ANY_ORDER)
        return promise;
    if (!(routine_usage(routine).traits & ABSORBS))
        return PROMISE_EXACT;
    return promise == PROMISE_FUSES_ACROSS && !(read & assigned) ? PROMISE_FUSES_WITHIN : promise;
}

void script_write(struct arena *arena, const struct rules *rules, size_t memory,
                  struct subject *subject)
{
    const struct routine *routine = subject->routine;
    enum promise alike = strictest_alike(routine, rules->promise);
    if (subject->script && subject->promise == alike) {
        subject->script = text_copy(arena, subject->script);
        return;
    }
    subject->promise = alike;
    struct usage usage = routine_usage(routine);
    unsigned count =
        count_samples(rules, memory, routine, &usage) * (subject->like ? REDUCING_FACTOR : 1);
    struct arena scratch = {0};
    struct text script = {.arena = &scratch};
    subject->values = 0;
    if (count)
        put_arrays(&script, rules->formats, routine, &usage);
    for (unsigned number = 0; number < count && (subject->values || number < HOPELESS); number++) {
        struct sample sample;
        if (oracle_sample(&scratch, rules, routine, number, subject->like, &sample)) {
            subject->first_sample = subject->values ? subject->first_sample : number;
            put_pair(&script, number + 1);
            subject->values += put_sample(&script, rules->formats, &sample);
        }
    }
    put_pair(&script, 0);
    subject->script = subject->values ? text_copy(arena, text_string(&script)) : NULL;
    arena_free(&scratch);
}
