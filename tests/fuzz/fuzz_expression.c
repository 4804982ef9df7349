/* Whether an expression is valid never depends on the features: the loader checks it without any.
 */
#include "suite/expression.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct arena arena = {0};
    struct error error;
    bool value;
    const char *text = text_copy_bytes(&arena, bytes, length);
    if (expression_evaluate(text, (struct words){0}, &value, &error) !=
        expression_evaluate(text, WORDS("gcc-12", "contract-on"), &value, &error))
        abort();
    arena_free(&arena);
    return 0;
}
