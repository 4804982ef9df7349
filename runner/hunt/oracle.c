#include "hunt/oracle.h"

#include "hunt/inputs.h"

#include <string.h>

enum {
    MOST_TRIPS = 80,
    MOST_TRIES = 6, /* of a whole call, and of each trip of an innermost loop */
    UNTOUCHED = 7   /* what an output holds beforehand, unless it is read */
};

struct place {
    const struct legal *now; /* NULL until it is drawn or assigned */
    struct value before;
    bool is_drawn;
};

struct change {
    struct place *place, was;
};

struct machine {
    struct arena *arena;
    struct rules rules;
    const struct routine *routine;
    const struct sample *like;
    struct sample *sample;
    struct random random;
    enum mood mood;
    int tries; /* that have failed, of the call and of this trip together */
    int counters[MOST_DEPTH];
    struct place *places[MOST_VARIABLES];
    ARRAY(struct change) journal; /* to take back a trip that went wrong */
};

static const struct format *format_of(const struct machine *machine, enum type type)
{
    return &machine->rules.formats->of[type];
}

static const struct legal *one(struct machine *machine, enum type type, struct value value)
{
    return legal_one(machine->arena, &machine->rules, format_of(machine, type), value);
}

static void note_result(struct machine *machine, const struct legal *legal)
{
    struct sample *sample = machine->sample;
    if (legal)
        sample->results[sample->result_count++ % MOST_RESULTS_KEPT] =
            (struct operand){legal->format, legal->items[0].value};
}

static struct operand any_result(struct machine *machine, const struct sample *sample, size_t reach)
{
    size_t count = sample->result_count < reach ? sample->result_count : reach;
    size_t back = (size_t)random_below(&machine->random, count);
    return sample->results[(sample->result_count - 1 - back) % MOST_RESULTS_KEPT];
}

static const struct value *given_values(const struct machine *machine, int variable)
{
    const struct variable *own = &machine->routine->variables[variable];
    const struct variable *other = machine->like ? &machine->like->variables[variable] : NULL;
    return other && other->type == own->type && other->length >= own->length
               ? machine->like->before[variable]
               : NULL;
}

static struct value draw(struct machine *machine, int variable, int cell)
{
    const struct variable *declared = &machine->routine->variables[variable];
    const struct format *format = format_of(machine, declared->type);
    struct random *random = &machine->random;
    if (declared->role == ROLE_TRIPS)
        return value_of_double(format, declared->trips);
    if (given_values(machine, variable))
        return given_values(machine, variable)[cell];
    if (machine->like && machine->like->result_count && !machine->tries) {
        struct operand result = any_result(machine, machine->like, MOST_RESULTS_KEPT);
        if (result.format == format)
            return result.value;
    }
    if (machine->rules.promise == PROMISE_ANY_ORDER)
        return input_draw(random, format, machine->tries < 3 ? MOOD_SMALL : MOOD_UNIT);
    if (machine->tries >= 3)
        return input_draw(random, format, machine->tries == 3 ? MOOD_ORDINARY : MOOD_SMALL);
    if (machine->sample->result_count && random_chance(random, 12))
        return input_near(random, format, any_result(machine, machine->sample, 3));
    return input_draw(random, format, machine->mood);
}

static void record_change(struct machine *machine, struct place *place)
{
    *ARRAY_ADD(machine->arena, machine->journal) = (struct change){place, *place};
}

/* -1 outside the array. */
static int cell_of(const struct machine *machine, const struct term *load, int part)
{
    int element = load->subscript.offset;
    for (int depth = 0; depth < MOST_DEPTH; depth++)
        element += load->subscript.stride[depth] * machine->counters[depth];
    return element >= 0 && element < machine->routine->variables[load->variable].length
               ? element * type_parts(load->type) + part
               : -1;
}

static const struct legal *load(struct machine *machine, const struct term *term, int part)
{
    int cell = cell_of(machine, term, part);
    if (cell < 0)
        return NULL;
    struct place *place = &machine->places[term->variable][cell];
    if (!place->now && machine->routine->variables[term->variable].role != ROLE_LOCAL) {
        record_change(machine, place);
        struct value value = draw(machine, term->variable, cell);
        *place = (struct place){one(machine, term->type, value), value, true};
        note_result(machine, place->now);
    }
    return place->now;
}

static const struct legal *apply(struct machine *machine, enum operation operation, enum type type,
                                 const struct legal *first, const struct legal *second)
{
    const struct legal *operands[3] = {first, second};
    return legal_apply(machine->arena, &machine->rules, operation, format_of(machine, type),
                       operands);
}

static const struct legal *evaluate(struct machine *machine, const struct term *term, int part);

static bool is_finite(const struct legal *legal)
{
    for (size_t i = 0; legal && i < legal->count; i++)
        if (!value_is_finite(legal->format, legal->items[i].value))
            return false;
    return legal;
}

/* C gives no formula for it, and libraries fuse the usual one whatever the caller's flags. */
static const struct legal *multiply_complex(struct machine *machine, const struct term *term,
                                            int part)
{
    const struct legal *factors[2][2], *parts[2];
    enum promise promise = machine->rules.promise;
    if (machine->rules.formats->widens_complex_products && promise != PROMISE_ANY_ORDER)
        return NULL;
    for (int i = 0; i < 4; i++)
        if (!is_finite(factors[i / 2][i % 2] = evaluate(machine, term->operands[i / 2], i % 2)))
            return NULL;
    if (promise == PROMISE_EXACT)
        machine->rules.promise = PROMISE_FUSES_WITHIN;
    for (int i = 0; i < 2; i++) {
        const struct legal *left = apply(machine, OP_MUL, term->type, factors[0][0], factors[1][i]);
        const struct legal *right =
            apply(machine, OP_MUL, term->type, factors[0][1], factors[1][!i]);
        parts[i] = apply(machine, i ? OP_ADD : OP_SUB, term->type, left, right);
    }
    machine->rules.promise = promise;
    if (!is_finite(parts[0]) || !is_finite(parts[1]))
        return NULL;
    return promise == PROMISE_EXACT ? legal_rounded(machine->arena, parts[part]) : parts[part];
}

/* Only Annex G keeps the real factor from becoming a complex one first. */
static const struct legal *scale_complex(struct machine *machine, const struct term *term, int part)
{
    const struct legal *own = evaluate(machine, term->operands[0], part);
    const struct legal *other = evaluate(machine, term->operands[0], !part);
    const struct legal *factor = evaluate(machine, term->operands[1], 0);
    if (!is_finite(own) || !is_finite(other) || !is_finite(factor))
        return NULL;
    return legal_unsigned_zero(machine->arena, apply(machine, OP_MUL, term->type, own, factor));
}

/* Bit 0 if it may be false, and bit 1 if it may be true; neither if it is open. */
static unsigned test(struct machine *machine, const struct term *condition)
{
    const struct legal *legal = evaluate(machine, condition, 0);
    unsigned outcomes = 0;
    for (size_t i = 0; legal && i < legal->count; i++)
        outcomes |= legal->items[i].value.low ? 2 : 1;
    return outcomes;
}

static const struct legal *choose(struct machine *machine, unsigned outcomes,
                                  const struct term *if_true, const struct term *if_false, int part)
{
    const struct legal *taken = outcomes & 2 ? evaluate(machine, if_true, part) : NULL;
    const struct legal *other = outcomes & 1 ? evaluate(machine, if_false, part) : NULL;
    return outcomes == 3 ? legal_union(machine->arena, taken, other) : taken ? taken : other;
}

static const struct legal *compute(struct machine *machine, const struct term *term, int part)
{
    const struct format *format = format_of(machine, term->type);
    const struct legal *operands[3] = {0};
    for (int i = 0; i < OPERATIONS[term->operation].arity; i++)
        if (!(operands[i] = evaluate(machine, term->operands[i], part)))
            return NULL;
    const struct legal *result =
        legal_apply(machine->arena, &machine->rules, term->operation, format, operands);
    note_result(machine, result);
    return result;
}

/* `part` is 1 for the imaginary part of a complex term. */
static const struct legal *evaluate(struct machine *machine, const struct term *term, int part)
{
    const struct format *format = format_of(machine, term->type);
    const struct term *const *operands = term->operands;
    switch (term->operation) {
    case OP_LOAD:
        return load(machine, term, part);
    case OP_CONSTANT: {
        const struct legal *constant =
            one(machine, term->type, value_of_double(format, term->constant));
        note_result(machine, constant);
        return constant;
    }
    case OP_COUNTER:
        return one(machine, term->type,
                   (struct value){(uint64_t)machine->counters[term->variable], 0});
    case OP_SELECT:
        return choose(machine, test(machine, operands[0]), operands[1], operands[2], part);
    case OP_CREAL:
    case OP_CIMAG:
        return evaluate(machine, operands[0], term->operation == OP_CIMAG);
    case OP_CONJ:
        return part ? apply(machine, OP_NEG, term->type, evaluate(machine, operands[0], 1), NULL)
                    : evaluate(machine, operands[0], 0);
    case OP_SCALE:
        return scale_complex(machine, term, part);
    default:
        return term->operation == OP_MUL && type_is(term->type, CLASS_COMPLEX)
                   ? multiply_complex(machine, term, part)
                   : compute(machine, term, part);
    }
}

static bool assign(struct machine *machine, const struct statement *statement)
{
    const struct term *target = statement->target;
    unsigned outcomes = statement->condition ? test(machine, statement->condition) : 2;
    if (outcomes == 1)
        return true;
    const struct legal *parts[2] = {0};
    for (int part = 0; part < type_parts(target->type); part++)
        if (cell_of(machine, target, part) < 0 ||
            !(parts[part] = choose(machine, outcomes, statement->value, target, part)))
            return false;
    for (int part = 0; part < type_parts(target->type); part++) {
        struct place *place = &machine->places[target->variable][cell_of(machine, target, part)];
        record_change(machine, place);
        place->now = machine->rules.promise == PROMISE_FUSES_ACROSS
                         ? parts[part]
                         : legal_rounded(machine->arena, parts[part]);
    }
    return true;
}

static bool execute(struct machine *machine, int first, int end);

/* A long loop would hardly ever get through on inputs that were drawn all at once. */
static bool execute_trip(struct machine *machine, int first, int end)
{
    for (int i = first; i < end; i++)
        if (!machine->routine->statements[i].target)
            return execute(machine, first, end);
    size_t mark = machine->journal.count;
    int tries = machine->tries;
    bool done = false;
    for (; !done && machine->tries < MOST_TRIES; machine->tries++) {
        while (machine->journal.count > mark) {
            struct change *change = &machine->journal.items[--machine->journal.count];
            *change->place = change->was;
        }
        done = execute(machine, first, end);
    }
    machine->tries = tries;
    return done;
}

static bool execute_loop(struct machine *machine, int at)
{
    const struct statement *loop = &machine->routine->statements[at];
    int *counter = &machine->counters[loop->depth];
    for (*counter = 0; *counter <= MOST_TRIPS; ++*counter) {
        size_t results = machine->sample->result_count;
        unsigned outcomes = test(machine, loop->condition);
        machine->sample->result_count = results;
        if (outcomes != 2)
            return outcomes == 1;
        if (!execute_trip(machine, at + 1, routine_skip(machine->routine, at)))
            return false;
    }
    return false;
}

static bool execute(struct machine *machine, int first, int end)
{
    for (int i = first; i < end; i = routine_skip(machine->routine, i)) {
        const struct statement *statement = &machine->routine->statements[i];
        if (!(statement->target ? assign(machine, statement) : execute_loop(machine, i)))
            return false;
    }
    return true;
}

static bool collect(struct machine *machine, int variable)
{
    const struct variable *declared = &machine->routine->variables[variable];
    struct sample *sample = machine->sample;
    struct arena *arena = machine->arena;
    size_t cells = (size_t)variable_cells(declared);
    bool is_output = declared->role == ROLE_OUTPUT;
    struct value untouched = value_of_double(format_of(machine, declared->type), UNTOUCHED);
    sample->before[variable] = ARENA_NEW_ARRAY(arena, struct value, cells);
    sample->after[variable] =
        is_output ? ARENA_NEW_ARRAY(arena, const struct legal *, cells) : NULL;
    for (size_t cell = 0; cell < cells; cell++) {
        const struct place *place = &machine->places[variable][cell];
        struct value before = place->is_drawn ? place->before
                              : is_output     ? untouched
                                              : draw(machine, variable, (int)cell);
        sample->before[variable][cell] = before;
        if (!is_output)
            continue;
        const struct legal *after =
            place->now ? legal_rounded(arena, place->now) : one(machine, declared->type, before);
        if (machine->rules.promise == PROMISE_ANY_ORDER)
            after = legal_unsigned_zero(arena, after);
        if (!(sample->after[variable][cell] = after))
            return false;
    }
    return true;
}

static bool try_call(struct machine *machine, const struct usage *usage)
{
    const struct routine *routine = machine->routine;
    *machine->sample = (struct sample){0};
    memcpy(machine->sample->variables, routine->variables, sizeof routine->variables);
    machine->journal.count = 0;
    for (int i = 0; i < routine->variable_count; i++)
        machine->places[i] = ARENA_NEW_ARRAY(machine->arena, struct place,
                                             (size_t)variable_cells(&routine->variables[i]));
    if (!execute(machine, 0, routine->statement_count))
        return false;
    for (int i = 0; i < routine->variable_count; i++)
        if (usage_has_array(usage, routine, i) && !collect(machine, i))
            return false;
    return true;
}

bool oracle_sample(struct arena *arena, const struct rules *rules, const struct routine *routine,
                   unsigned number, const struct sample *like, struct sample *sample)
{
    static const enum mood moods[] = {MOOD_ORDINARY, MOOD_MIXED,     MOOD_UNIT,    MOOD_PATTERNED,
                                      MOOD_TINY,     MOOD_SPECIAL,   MOOD_MIXED,   MOOD_ORDINARY,
                                      MOOD_SPECIAL,  MOOD_PATTERNED, MOOD_FACTORS, MOOD_PATTERNED,
                                      MOOD_FACTORS};
    struct machine machine = {
        .arena = arena,
        .rules = *rules,
        .routine = routine,
        .like = number % 2 ? NULL : like,
        .sample = sample,
        .random = random_stream(routine->seed, number),
        .mood = moods[number % COUNT_OF(moods)],
    };
    struct usage usage = routine_usage(routine);
    /* A loop's trips have each had their tries, so only a tamer start can still help. */
    for (; machine.tries < MOST_TRIES; machine.tries += usage.loops ? 4 : 1)
        if (try_call(&machine, &usage))
            return true;
    return false;
}
