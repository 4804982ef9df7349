#include "hunt/edit.h"

#include "base/table.h"
#include "hunt/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALL_STORES = -1, /* in place of a statement's number: the same edit in every lane */
    CUT = 3,         /* in place of an operand's number: an input stands in for the term */
    CUT_ALIKE,       /* and for each copy of it */
    RESPELL,         /* a plainer term of the same value does */
    /* Some bugs need only that a term is used. These two give all such uses one form. */
    MULTIPLY, /* a product stands in for another operation on its operands */
    WIDEN,    /* as EXPOSE, in the next wider type */
    EXPOSE    /* the term becomes the whole result */
};

enum {
    MOST_TRIPS_TRIED = 16
};

struct editor {
    struct arena *arena;
    struct routine *routine;
    const struct statement *statement;
    int fresh[ROLE_LOCAL][TYPE_COUNT]; /* the new variables, from 1 */
    unsigned taken;

    term_test *test;
    const void *context;
    int countdown, action, trip;
    const struct term *found;
};

static bool is_store(const struct routine *routine, const struct statement *statement)
{
    return statement->target && routine->variables[statement->target->variable].role == ROLE_OUTPUT;
}

static bool is_trip_count(const struct routine *routine, const struct term *term)
{
    return term->operation == OP_LOAD && routine->variables[term->variable].role == ROLE_TRIPS;
}

static const struct term *weigh_term(void *context, const struct term *term)
{
    int surcharge = term->operation == OP_CONSTANT                     ? 20 + (term->constant != 0)
                    : !term->operands[0] || term->operation == OP_CAST ? 0
                    : term->operation == OP_MUL                        ? 2
                                                                       : 4;
    *(int *)context += 100 + surcharge + (term->subscript.offset != 0);
    return NULL;
}

/* 0 unless it is a counted loop. */
static int trips_of(const struct routine *routine, const struct statement *statement)
{
    if (statement->target || statement->condition->operands[0]->operation != OP_COUNTER)
        return 0;
    const struct term *bound = statement->condition->operands[1];
    return is_trip_count(routine, bound) ? routine->variables[bound->variable].trips
                                         : (int)bound->constant;
}

int edit_weight(const struct routine *routine)
{
    int weight = 0;
    for (int i = 0; i < routine->statement_count; i++) {
        struct statement statement = routine->statements[i];
        statement_rewrite(NULL, &statement, weigh_term, &weight);
        int trips = trips_of(routine, &statement);
        weight += 300 + trips +
                  (trips && is_trip_count(routine, statement.condition->operands[1]) ? 40 : 0);
    }
    return weight;
}

static void remove_statements(struct routine *routine, int first, int end)
{
    while (end < routine->statement_count)
        routine->statements[first++] = routine->statements[end++];
    routine->statement_count = first;
}

static void remove_dead_statements(struct routine *routine)
{
    unsigned read = 0;
    for (int i = 0; i < routine->statement_count; i++) {
        const struct statement *statement = &routine->statements[i];
        read |= statement_reads(statement) &
                ~(statement->target ? 1u << statement->target->variable : 0);
    }
    for (int i = 0; i < routine->statement_count; i++) {
        const struct statement *statement = &routine->statements[i];
        if (statement->target
                ? !is_store(routine, statement) && !(read & 1u << statement->target->variable)
                : routine_skip(routine, i) == i + 1) {
            remove_statements(routine, i, i + 1);
            remove_dead_statements(routine);
            return;
        }
    }
}

static const struct term *find_element(void *context, const struct term *term)
{
    struct editor *editor = context;
    if (!editor->found && term->operation == OP_LOAD &&
        editor->routine->variables[term->variable].role < ROLE_LOCAL)
        editor->found = term;
    return NULL;
}

/* An element of a new array, in step with the statement's own. NULL if there is no room for it. */
static const struct term *fresh_element(struct editor *editor, enum role role, enum type type)
{
    struct routine *routine = editor->routine;
    int *fresh = &editor->fresh[role][type];
    if (!*fresh) {
        int slot = routine->variable_count < MOST_VARIABLES ? routine->variable_count++ : 0;
        while (slot < MOST_VARIABLES && editor->taken & 1u << slot)
            slot++;
        if (slot == MOST_VARIABLES)
            return NULL;
        editor->taken |= 1u << slot;
        routine->variables[slot] = (struct variable){role, type, 1, 0};
        *fresh = slot + 1;
    }
    struct editor finder = {.routine = routine};
    struct statement statement = *editor->statement;
    statement_rewrite(NULL, &statement, find_element, &finder);
    if (!finder.found)
        return term_load(editor->arena, routine, *fresh - 1, (struct subscript){0});
    int *length = &routine->variables[*fresh - 1].length,
        needed = routine->variables[finder.found->variable].length;
    *length = needed > *length ? needed : *length;
    return term_load(editor->arena, routine, *fresh - 1, finder.found->subscript);
}

static struct editor open_editor(struct arena *arena, struct routine *routine)
{
    return (struct editor){arena, routine, .taken = routine_usage(routine).variables};
}

/* A loop's condition is left to shorten_loop(). */
static void rewrite_operands(struct editor *editor, struct statement *statement,
                             term_rewriter *rewriter)
{
    editor->statement = statement;
    if (!statement->target)
        return;
    statement->value = term_rewrite(editor->arena, statement->value, rewriter, editor);
    statement->condition = term_rewrite(editor->arena, statement->condition, rewriter, editor);
}

static const struct term *cut_if_tested(void *context, const struct term *term)
{
    struct editor *editor = context;
    const struct term *input =
        editor->test(editor->context, term) ? fresh_element(editor, ROLE_INPUT, term->type) : NULL;
    editor->countdown += input != NULL;
    return input;
}

bool edit_cut(struct arena *arena, struct routine *routine, term_test *test, const void *context)
{
    struct editor editor = open_editor(arena, routine);
    editor.test = test;
    editor.context = context;
    for (int i = 0; i < routine->statement_count; i++)
        rewrite_operands(&editor, &routine->statements[i], cut_if_tested);
    remove_dead_statements(routine);
    return editor.countdown > 0;
}

/* Whether it joins two reals, at least one of which is computed. */
static bool uses_a_result(const struct term *term)
{
    return type_is(term->type, CLASS_REAL) && OPERATIONS[term->operation].arity == 2 &&
           term->operands[1]->type == term->type &&
           (term->operands[0]->operands[0] || term->operands[1]->operands[0]);
}

static bool is_constant(const struct term *term, double constant)
{
    return term->operation == OP_CONSTANT && term->constant == constant &&
           !signbit(term->constant) == !signbit(constant);
}

static const struct term *plain_constant(struct arena *arena, enum type type, double constant)
{
    const struct format *format = &TYPES[type == TYPE_LONG_DOUBLE ? TYPE_DOUBLE : type].format;
    return term_constant(arena, type,
                         value_is_zero(format, value_of_double(format, constant))
                             ? copysign(0, constant)
                             : constant);
}

/* A compiler sees through these spellings at once, so one bug shows in all of them. */
static const struct term *respell(struct arena *arena, const struct term *term)
{
    const struct term *left = term->operands[0], *right = term->operands[1];
    enum type type = term->type;
    if (!type_is(type, CLASS_REAL))
        return NULL;
    switch (term->operation) {
    case OP_CONSTANT:
        return plain_constant(arena, type, term->constant);
    case OP_CAST:
    case OP_NEG:
        return left->operation != OP_CONSTANT
                   ? NULL
                   : plain_constant(arena, type,
                                    term->operation == OP_NEG ? -left->constant : left->constant);
    case OP_MUL:
    case OP_DIV:
        if (term->operation == OP_MUL && is_constant(left, -1))
            return TERM(arena, OP_NEG, type, right);
        return is_constant(right, -1) ? TERM(arena, OP_NEG, type, left) : NULL;
    case OP_ADD:
        if (left->operation == OP_NEG)
            return TERM(arena, OP_SUB, type, right, left->operands[0]);
        return right->operation == OP_NEG ? TERM(arena, OP_SUB, type, left, right->operands[0])
                                          : NULL;
    case OP_SUB:
        if (is_constant(left, -0.0))
            return TERM(arena, OP_NEG, type, right);
        return right->operation == OP_NEG ? TERM(arena, OP_ADD, type, left, right->operands[0])
                                          : NULL;
    case OP_COPYSIGN: {
        const struct term *magnitude = TERM(arena, OP_FABS, type, left);
        return right->operation != OP_CONSTANT ? NULL
               : signbit(right->constant)      ? TERM(arena, OP_NEG, type, magnitude)
                                               : magnitude;
    }
    default:
        return NULL;
    }
}

static bool is_copy_of(const void *context, const struct term *term)
{
    const struct term *original = context;
    if (term->operation != original->operation || term->type != original->type ||
        term->variable != original->variable ||
        memcmp(&term->subscript, &original->subscript, sizeof term->subscript) != 0 ||
        (term->operation == OP_CONSTANT && !is_constant(term, original->constant)))
        return false;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (!is_copy_of(original->operands[i], term->operands[i]))
            return false;
    return true;
}

/* What the editor's action makes the whole result, if anything. */
static const struct term *exposed_term(const struct editor *editor)
{
    const struct term *term = editor->found;
    if (!term || !term->operands[0] || editor->action < WIDEN)
        return NULL;
    if (editor->action == EXPOSE)
        return term;
    return term->type == TYPE_HALF || term->type == TYPE_FLOAT
               ? term_cast(editor->arena, term->type == TYPE_HALF ? TYPE_FLOAT : TYPE_DOUBLE, term)
               : NULL;
}

static const struct term *edit_nth(void *context, const struct term *term)
{
    struct editor *editor = context;
    if (editor->countdown-- != 0)
        return NULL;
    editor->found = term;
    if (editor->action >= WIDEN || editor->action == CUT_ALIKE)
        return NULL;
    if (editor->action == RESPELL)
        return respell(editor->arena, term);
    if (editor->action == MULTIPLY)
        return uses_a_result(term)
                   ? TERM(editor->arena, OP_MUL, term->type, term->operands[0], term->operands[1])
                   : NULL;
    if (editor->action == CUT)
        return fresh_element(editor, ROLE_INPUT, term->type);
    const struct term *operand = term->operands[editor->action];
    return operand && operand->type == term->type ? operand : NULL;
}

/* Returns whether there is such a term. */
static bool edit_term(struct arena *arena, struct routine *routine, int chosen, int nth, int action)
{
    struct editor editor = open_editor(arena, routine);
    bool exists = false;
    for (int i = 0; i < routine->statement_count; i++) {
        struct statement *statement = &routine->statements[i];
        if (chosen == ALL_STORES ? !is_store(routine, statement) : i != chosen)
            continue;
        editor.countdown = nth;
        editor.action = action;
        editor.found = NULL;
        rewrite_operands(&editor, statement, edit_nth);
        exists |= editor.found != NULL;
        if (action == CUT_ALIKE && editor.found && editor.found->operands[0]) {
            editor.test = is_copy_of;
            editor.context = editor.found;
            rewrite_operands(&editor, statement, cut_if_tested);
        }
        const struct term *value = exposed_term(&editor);
        const struct term *target = value ? fresh_element(&editor, ROLE_OUTPUT, value->type) : NULL;
        if (target)
            *statement = (struct statement){statement->depth, target, value, NULL};
    }
    return exists;
}

static const struct term *substitute(void *context, const struct term *term)
{
    const struct statement *definition = context;
    return term->operation == OP_LOAD && term->variable == definition->target->variable
               ? definition->value
               : NULL;
}

/* Only as far as its loop goes, since its value may use the counter. */
static void inline_local(struct arena *arena, struct routine *routine, int at)
{
    struct statement definition = routine->statements[at];
    remove_statements(routine, at, at + 1);
    for (int i = at;
         i < routine->statement_count && routine->statements[i].depth >= definition.depth; i++) {
        struct statement *statement = &routine->statements[i];
        statement->value = term_rewrite(arena, statement->value, substitute, &definition);
        statement->condition = term_rewrite(arena, statement->condition, substitute, &definition);
        if (statement->target && statement->target->variable == definition.target->variable)
            return;
    }
}

static const struct term *leave_loop(void *context, const struct term *term)
{
    const struct editor *editor = context;
    int depth = editor->statement->depth;
    struct term copy = *term;
    if (term->operation == OP_COUNTER && term->variable == depth)
        return term_constant(editor->arena, TYPE_I32, editor->trip);
    if (term->operation == OP_COUNTER)
        copy.variable -= term->variable > depth;
    else if (term->operation != OP_LOAD)
        return NULL;
    copy.subscript.offset += editor->trip * term->subscript.stride[depth];
    for (; depth < MOST_DEPTH; depth++)
        copy.subscript.stride[depth] =
            depth + 1 < MOST_DEPTH ? term->subscript.stride[depth + 1] : 0;
    return term_copy(editor->arena, copy);
}

static void keep_trip(struct arena *arena, struct routine *routine, int at, int trip)
{
    struct editor editor = {.arena = arena, .statement = &routine->statements[at], .trip = trip};
    for (int i = at + 1, end = routine_skip(routine, at); i < end; i++) {
        routine->statements[i].depth--;
        statement_rewrite(arena, &routine->statements[i], leave_loop, &editor);
    }
    remove_statements(routine, at, at + 1);
}

static void shorten_loop(struct arena *arena, struct statement *loop, int trips)
{
    loop->condition = TERM(arena, OP_LT, TYPE_I32, loop->condition->operands[0],
                           term_constant(arena, TYPE_I32, trips));
}

static void keep_stores(struct routine *routine, int first, int count)
{
    for (int i = routine->statement_count; i-- > 0;)
        if ((i < first || i >= first + count) && is_store(routine, &routine->statements[i]))
            remove_statements(routine, i, i + 1);
}

static const struct term *take_first_element(void *context, const struct term *term)
{
    struct term copy = *term;
    copy.subscript.offset = 0;
    return term->subscript.offset ? term_copy(context, copy) : NULL;
}

static const struct term *cover_element(void *context, const struct term *term)
{
    struct variable *variable = &((struct routine *)context)->variables[term->variable];
    if (term->operation == OP_LOAD && term->subscript.offset >= variable->length)
        variable->length = term->subscript.offset + 1;
    return NULL;
}

static void trim_arrays(struct routine *routine)
{
    for (int i = 0; i < routine->variable_count; i++)
        routine->variables[i].length = 1;
    for (int i = 0; i < routine->statement_count; i++)
        statement_rewrite(NULL, &routine->statements[i], cover_element, routine);
}

struct collection {
    struct arena *arena;
    const struct routine *original;
    struct routines routines;
    struct table seen;
};

static void offer(struct collection *collection, struct routine *routine)
{
    remove_dead_statements(routine);
    struct usage usage = routine_usage(routine);
    if (!usage.stores || edit_weight(routine) >= edit_weight(collection->original))
        return;
    if (!usage.loops)
        trim_arrays(routine);
    struct text text = {.arena = collection->arena};
    print_routine(&text, routine, "f", PRINT_PLAIN);
    if (!table_get(&collection->seen, text_string(&text)))
        ARRAY_PUSH(collection->arena, collection->routines, *routine);
    table_put(collection->arena, &collection->seen, text_string(&text), collection);
}

static void offer_term_edits(struct collection *collection, int statement)
{
    for (int nth = 0;; nth++) {
        for (int action = 0; action <= EXPOSE; action++) {
            struct routine routine = *collection->original;
            if (!edit_term(collection->arena, &routine, statement, nth, action))
                return;
            if (action >= WIDEN && statement != ALL_STORES)
                keep_stores(&routine, statement, 1);
            offer(collection, &routine);
        }
    }
}

static void offer_statement_edits(struct collection *collection, int at)
{
    struct arena *arena = collection->arena;
    const struct routine *original = collection->original;
    const struct statement *statement = &original->statements[at];
    struct routine routine = *original;
    remove_statements(&routine, at, routine_skip(original, at));
    offer(collection, &routine);

    routine = *original;
    if (!statement->target)
        keep_trip(arena, &routine, at, 0);
    else if (statement->condition)
        routine.statements[at].condition = NULL;
    else if (!is_store(original, statement))
        inline_local(arena, &routine, at);
    offer(collection, &routine);

    for (int count = 1; is_store(original, statement) && count <= 4 && at % count == 0;
         count *= 2) {
        routine = *original;
        keep_stores(&routine, at, count);
        offer(collection, &routine);
    }
    for (int trips = 2, most = trips_of(original, statement); trips < 2 * most; trips *= 2) {
        routine = *original;
        shorten_loop(arena, &routine.statements[at], trips < most ? trips : most);
        offer(collection, &routine);
    }
    /* Where few inputs fail and the loop cannot be halved, they are those of a late trip. */
    for (int most = trips_of(original, statement), trip = most / 2;
         trip < most && most <= MOST_TRIPS_TRIED; trip++) {
        routine = *original;
        keep_trip(arena, &routine, at, trip);
        offer(collection, &routine);
    }
}

static int compare_weights(const void *left, const void *right)
{
    return edit_weight(left) - edit_weight(right);
}

struct routines edit_candidates(struct arena *arena, const struct routine *routine)
{
    struct collection collection = {.arena = arena, .original = routine};
    int stores = routine_usage(routine).stores, stores_seen = 0;
    if (stores > 1)
        offer_term_edits(&collection, ALL_STORES);
    struct routine rebased = *routine;
    for (int i = 0; i < routine->statement_count; i++) {
        offer_statement_edits(&collection, i);
        stores_seen += is_store(routine, &routine->statements[i]);
        if (stores <= 2 || !stores_seen) /* one lane of many that differs stops the vectoriser */
            offer_term_edits(&collection, i);
        statement_rewrite(arena, &rebased.statements[i], take_first_element, arena);
    }
    offer(&collection, &rebased);
    if (collection.routines.count)
        qsort(collection.routines.items, collection.routines.count, sizeof *routine,
              compare_weights);
    return collection.routines;
}
