/* lit's boolean expressions: `&&`, `||`, `!`, parentheses, `true`, features and `{{regex}}`. */
#ifndef SUITE_EXPRESSION_H
#define SUITE_EXPRESSION_H

#include "base/words.h"

/* Returns false where the expression is malformed. "*" alone is true, as in lit's XFAIL. */
bool expression_evaluate(const char *expression, struct words features, bool *value,
                         struct error *error);

#endif
