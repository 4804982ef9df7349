/* A routine's inputs and right results, in the form that harness/hunt/driver.c reads. */
#ifndef HUNT_SCRIPT_H
#define HUNT_SCRIPT_H

#include "hunt/oracle.h"
#include "hunt/print.h"

/* A routine that is ready to be tried. */
struct subject {
    const struct routine *routine;
    const struct sample *like; /* see oracle_sample(); may be NULL */
    enum print_style style;

    unsigned first_sample; /* the number of the first that it has */
    const char *script;    /* as a C string; NULL if there is nothing to check */
    size_t values;
    enum promise promise; /* the strictest that the script serves */
};

/* `memory` is the bytes that the arrays may take. A script that the subject has already is
 * copied, if these rules would give the same. It touches nothing that threads share. */
void script_write(struct arena *arena, const struct rules *rules, size_t memory,
                  struct subject *subject);

#endif
