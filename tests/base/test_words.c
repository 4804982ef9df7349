#include "support/expect.h"

#include <stdlib.h>

static void splitting_follows_a_shell_and_expands_nothing(void **state)
{
    struct sandbox *sandbox = *state;
    struct words words = {0};
    struct error error;
    assert_true(words_split(&sandbox->arena, &words,
                            " -O2\t-DA='x y' \"a\\\"b\\n\" c\\ d '' $(id) *", &error));
    assert_true(words_equal(words, WORDS("-O2", "-DA=x y", "a\"b\\n", "c d", "", "$(id)", "*")));

    assert_false(words_split(&sandbox->arena, &words, "-DA='x", &error));
    assert_string_equal(error.message, "the quote ' is never closed in: -DA='x");
}

static void a_real_shell_reads_back_any_quoted_word(void **state)
{
    struct sandbox *sandbox = *state;
    static const char alphabet[] = "a -'\"\\$`(){}*?~#;&|<>!\n\t=%\xc3\xa9";
    unsigned seed = 1;
    struct words words = {0};
    struct text expected = {.arena = &sandbox->arena};
    for (int i = 0; i < 300; i++) {
        char word[8] = "";
        for (int length = rand_r(&seed) % 8; length-- > 0;)
            word[length] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
        words_add(&sandbox->arena, &words, text_copy(&sandbox->arena, word));
        text_append(&expected, "[%s]", word);
    }

    const char *command = words_command(&sandbox->arena, words);
    expect_run(sandbox, 0, "printf '[%%s]' %s", command);
    assert_string_equal(sandbox->output, expected.bytes);

    struct words split = {0};
    struct error error;
    assert_true(words_split(&sandbox->arena, &split, command, &error));
    assert_true(words_equal(split, words));
}

static void only_a_near_spelling_is_suggested(void **state)
{
    (void)state;
    struct words keys = WORDS("tolerance", "timeout", "kernel");
    assert_string_equal(words_nearest(keys, "tolerence"), "tolerance");
    assert_string_equal(words_nearest(keys, "Kernal"), "kernel");
    assert_null(words_nearest(keys, "architecture"));
}

static void unprintable_bytes_are_escaped(void **state)
{
    struct arena *arena = &((struct sandbox *)*state)->arena;
    assert_string_equal(text_printable(arena, "caf\xc3\xa9\n\t"), "caf\xc3\xa9\n\t");
    assert_string_equal(text_printable(arena, "\x1b[0m\xe9"), "\\x1b[0m\\xe9");
    assert_string_equal(text_printable(arena, "\xc0\xaf\xed\xa0\x80"), "\\xc0\\xaf\\xed\\xa0\\x80");
    assert_string_equal(text_printable(arena, "\xe2\x82"), "\\xe2\\x82");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(splitting_follows_a_shell_and_expands_nothing),
        SANDBOX_TEST(a_real_shell_reads_back_any_quoted_word),
        SANDBOX_TEST(only_a_near_spelling_is_suggested),
        SANDBOX_TEST(unprintable_bytes_are_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
