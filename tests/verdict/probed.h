/* Reads what `fprepro doctor` printed. */
#ifndef VERDICT_PROBED_H
#define VERDICT_PROBED_H

#include "support/expect.h"

/* The variant's row in the language's table must go on with `words`, after what it expects:
 * "no yes yes - effective". */
void probed_expect_row(struct sandbox *sandbox, const char *language, const char *variant,
                       const char *words);

/* The platform class for a use, such as "libm". */
const char *probed_class(struct sandbox *sandbox, const char *use);

/* Skips the test elsewhere: what a variant does depends on the CPU. */
void probed_need_x86_with_fma(struct sandbox *sandbox);

#endif
