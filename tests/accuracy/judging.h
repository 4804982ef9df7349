/* What the tests of accuracy share. */
#ifndef ACCURACY_JUDGING_H
#define ACCURACY_JUDGING_H

#include "support/expect.h"

#include <string.h>

/* A compensated sum of REAL, which -Ofast makes a plain one. */
#define COMPENSATED                                                                                \
    "REAL total(long count, REAL step) {\n"                                                        \
    "    REAL sum = 0, lost = 0;\n"                                                                \
    "    for (long i = 0; i < count; i++) {\n"                                                     \
    "        REAL term = step - lost, next = sum + term;\n"                                        \
    "        lost = (next - sum) - term;\n"                                                        \
    "        sum = next;\n"                                                                        \
    "    }\n"                                                                                      \
    "    return sum;\n"                                                                            \
    "}\n"

#define CAREFUL_PROGRAM                                                                            \
    "#include <stdio.h>\n#ifndef REAL\n#define REAL float\n#endif\n" COMPENSATED                   \
    "int main(int count, char **words) {\n"                                                        \
    "    printf(\"%.9g\\n\", (double)total(300000L * count, 0.1f) / 7);\n"                         \
    "}\n"

#define BITS_OF "unsigned bits(float x) { union { float f; unsigned u; } v = {x}; return v.u; }\n"

static inline void write_main(struct sandbox *sandbox, const char *name, const char *body)
{
    sandbox_write(sandbox, name,
                  text_format(&sandbox->arena,
                              "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                              "#include <string.h>\n"
                              "int main(int one, char **words) {\n%s\nreturn 0;\n}\n",
                              body));
}

static inline void run_accuracy(struct sandbox *sandbox, const char *arguments)
{
    expect_run(sandbox, 0, "fprepro accuracy %s -o accuracy.json", arguments);
}

static inline json_t *expect_judgement(struct sandbox *sandbox, const char *ending,
                                       const char *judgement)
{
    json_t *all = json_object_get(sandbox_read_json(sandbox, "accuracy.json"), "accuracies");
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *cell = json_array_get(all, i);
        if (text_ends_with(expect_field(cell, "name"), ending) &&
            text_equal(expect_field(cell, "judgement"), judgement))
            return cell;
    }
    fail_msg("%s is not %s:\n%s", ending, judgement, sandbox->output);
    return NULL;
}

static inline void expect_unknown(struct sandbox *sandbox, const char *ending, const char *reason)
{
    json_t *cell = expect_judgement(sandbox, ending, "unknown");
    assert_true(json_is_null(json_object_get(cell, "error")));
    if (!strstr(expect_field(cell, "reason"), reason))
        fail_msg("the reason for %s lacks `%s`:\n%s", ending, reason, sandbox->output);
}

static inline double figure(json_t *cell, const char *key)
{
    assert_true(json_is_number(json_object_get(cell, key)));
    return json_number_value(json_object_get(cell, key));
}

#endif
