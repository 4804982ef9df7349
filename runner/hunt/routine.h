/*
 * A generated function, as data. It takes arrays and returns nothing. Terms never change once they
 * are made, so a routine is copied by assignment.
 */
#ifndef HUNT_ROUTINE_H
#define HUNT_ROUTINE_H

#include "hunt/operations.h"

enum {
    MOST_VARIABLES = 16,
    MOST_ARRAYS = 8, /* as in harness/hunt/driver.c */
    MOST_STATEMENTS = 24,
    MOST_DEPTH = 3 /* of loops */
};

enum role {
    ROLE_INPUT,
    ROLE_OUTPUT, /* it has values beforehand too, which may be read */
    ROLE_LOCAL,
    ROLE_TRIPS /* an input whose one element is always `trips` */
};

struct variable {
    enum role role;
    enum type type;
    int length, trips;
};

/* offset + stride[0] * i + stride[1] * j + stride[2] * k */
struct subscript {
    int offset, stride[MOST_DEPTH];
};

struct term {
    enum operation operation;
    enum type type;
    const struct term *operands[3];
    int variable; /* of a load; of a counter, its loop's depth */
    struct subscript subscript;
    double constant; /* before it is rounded to the type */
};

/* `if (condition) target = value`. With no target it is a loop that counts up from 0 while its
 * condition holds, and whose body is the deeper statements that follow. */
struct statement {
    int depth;
    const struct term *target, *value, *condition;
};

struct routine {
    const char *profile;
    uint64_t seed; /* of its inputs */
    struct variable variables[MOST_VARIABLES];
    struct statement statements[MOST_STATEMENTS];
    int variable_count, statement_count;
};

const struct term *term_copy(struct arena *arena, struct term term);
const struct term *term_constant(struct arena *arena, enum type type, double constant);
const struct term *term_load(struct arena *arena, const struct routine *routine, int variable,
                             struct subscript subscript);

/* TERM(arena, OP_ADD, TYPE_FLOAT, left, right) */
#define TERM(arena, operation_, type_, ...)                                                        \
    term_copy(arena, (struct term){                                                                \
                         .operation = (operation_), .type = (type_), .operands = {__VA_ARGS__}})

/* The term itself where it has the type. */
const struct term *term_cast(struct arena *arena, enum type type, const struct term *term);

/* Returns a term's replacement, or NULL to keep it and go on to its operands. */
typedef const struct term *term_rewriter(void *context, const struct term *term);

/* `term` may be NULL. What does not change is shared, so one that only looks needs no arena. */
const struct term *term_rewrite(struct arena *arena, const struct term *term,
                                term_rewriter *rewriter, void *context);
void statement_rewrite(struct arena *arena, struct statement *statement, term_rewriter *rewriter,
                       void *context);

/* The variables, as a set of bits. */
unsigned statement_reads(const struct statement *statement);

int routine_add_variable(struct routine *routine, enum role role, enum type type, int length);

/* The statement after this one and its body. */
int routine_skip(const struct routine *routine, int statement);

/* What a routine's statements use. The first three are sets of bits. */
struct usage {
    unsigned variables, types, traits;
    int arrays, operations, terms, loops, stores;
    bool half_fma;
};

struct usage routine_usage(const struct routine *routine);

/* Whether the variable is used, and is a parameter. */
bool usage_has_array(const struct usage *usage, const struct routine *routine, int variable);

/* How many scalars it holds. */
int variable_cells(const struct variable *variable);

#endif
