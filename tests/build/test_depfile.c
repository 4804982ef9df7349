#include "support/expect.h"

#include "build/depfile.h"

static void both_compilers_escapes_are_read_back(void **state)
{
    struct sandbox *sandbox = *state;
    struct words headers = WORDS("two words.h", "cost$5#1.h", "caf\xc3\xa9:'x'.h");
    struct text source = {.arena = &sandbox->arena};
    ARRAY_EACH (header, headers) {
        sandbox_write(sandbox, *header, "");
        text_append(&source, "#include \"%s\"\n", *header);
    }
    sandbox_write(sandbox, "a.c",
                  text_format(&sandbox->arena, "%s#include <math.h>\n", source.bytes));

    struct words compilers = WORDS("gcc", "clang");
    ARRAY_EACH (compiler, compilers) {
        expect_run(sandbox, 0, "%s -M -MT object \"$PWD/a.c\"", *compiler);
        struct words found = depfile_parse(&sandbox->arena, sandbox->output);
        ARRAY_EACH (header, headers)
            assert_true(words_contain(found, sandbox_path(sandbox, *header)));
        assert_true(words_contain(found, "/usr/include/math.h"));
        assert_false(words_contain(found, "\\"));
    }
}

static void text_that_is_no_rule_names_nothing(void **state)
{
    assert_int_equal(depfile_parse(&((struct sandbox *)*state)->arena, "garbage").count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(both_compilers_escapes_are_read_back),
        SANDBOX_TEST(text_that_is_no_rule_names_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
