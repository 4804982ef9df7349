#include "hunt/routine.h"

const struct term *term_copy(struct arena *arena, struct term term)
{
    struct term *copy = ARENA_NEW(arena, struct term);
    *copy = term;
    return copy;
}

const struct term *term_constant(struct arena *arena, enum type type, double constant)
{
    return term_copy(arena, (struct term){OP_CONSTANT, type, .constant = constant});
}

const struct term *term_load(struct arena *arena, const struct routine *routine, int variable,
                             struct subscript subscript)
{
    return term_copy(arena, (struct term){OP_LOAD, routine->variables[variable].type,
                                          .variable = variable, .subscript = subscript});
}

const struct term *term_cast(struct arena *arena, enum type type, const struct term *term)
{
    return term->type == type ? term : TERM(arena, OP_CAST, type, term);
}

const struct term *term_rewrite(struct arena *arena, const struct term *term,
                                term_rewriter *rewriter, void *context)
{
    const struct term *replacement = term ? rewriter(context, term) : NULL;
    if (replacement || !term)
        return replacement;
    struct term copy = *term;
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(copy.operands); i++) {
        copy.operands[i] = term_rewrite(arena, term->operands[i], rewriter, context);
        changed |= copy.operands[i] != term->operands[i];
    }
    return changed ? term_copy(arena, copy) : term;
}

void statement_rewrite(struct arena *arena, struct statement *statement, term_rewriter *rewriter,
                       void *context)
{
    statement->target = term_rewrite(arena, statement->target, rewriter, context);
    statement->value = term_rewrite(arena, statement->value, rewriter, context);
    statement->condition = term_rewrite(arena, statement->condition, rewriter, context);
}

static const struct term *note_read(void *context, const struct term *term)
{
    if (term->operation == OP_LOAD)
        *(unsigned *)context |= 1u << term->variable;
    return NULL;
}

unsigned statement_reads(const struct statement *statement)
{
    unsigned read = 0;
    term_rewrite(NULL, statement->value, note_read, &read);
    term_rewrite(NULL, statement->condition, note_read, &read);
    return read;
}

int routine_add_variable(struct routine *routine, enum role role, enum type type, int length)
{
    routine->variables[routine->variable_count] = (struct variable){role, type, length, 0};
    return routine->variable_count++;
}

int routine_skip(const struct routine *routine, int statement)
{
    int next = statement + 1;
    while (next < routine->statement_count &&
           routine->statements[next].depth > routine->statements[statement].depth)
        next++;
    return next;
}

static const struct term *note_use(void *context, const struct term *term)
{
    struct usage *usage = context;
    usage->terms++;
    usage->operations += term->operands[0] != NULL;
    usage->types |= 1u << term->type;
    usage->traits |= OPERATIONS[term->operation].traits;
    usage->half_fma |= term->operation == OP_FMA && term->type == TYPE_HALF;
    if (term->operation == OP_LOAD)
        usage->variables |= 1u << term->variable;
    return NULL;
}

struct usage routine_usage(const struct routine *routine)
{
    struct usage usage = {0};
    for (int i = 0; i < routine->statement_count; i++) {
        struct statement statement = routine->statements[i];
        statement_rewrite(NULL, &statement, note_use, &usage);
        if (statement.target)
            usage.stores += routine->variables[statement.target->variable].role == ROLE_OUTPUT;
        else
            usage.loops++;
    }
    for (int i = 0; i < routine->variable_count; i++)
        usage.arrays += usage_has_array(&usage, routine, i);
    return usage;
}

bool usage_has_array(const struct usage *usage, const struct routine *routine, int variable)
{
    return usage->variables & 1u << variable && routine->variables[variable].role != ROLE_LOCAL;
}

int variable_cells(const struct variable *variable)
{
    return variable->length * type_parts(variable->type);
}
