#include "loading.h"
#include "suite/reference.h"

#include <sys/wait.h>
#include <unistd.h>

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define ENTRY "small - " DIGEST " gcc 12\n"

static const struct test subject = {.name = "a b/$(c)"};
static const char file[] = "a b/$(c).ref";

static bool load(struct sandbox *sandbox, struct reference *reference, struct error *error)
{
    return reference_load(&sandbox->arena, &(struct suite){.references = sandbox->folder}, &subject,
                          reference, error);
}

static bool store(struct sandbox *sandbox, struct reference_entry entry)
{
    struct error error;
    return reference_store(&(struct suite){.references = sandbox->folder}, &subject, &entry,
                           &error);
}

static void test_store_adds_and_replaces(void **state)
{
    struct reference reference;
    struct error error;
    assert_true(load(*state, &reference, &error) && !reference.entries.count);
    assert_true(
        store(*state, (struct reference_entry){SIZE_SMALL, NULL, hash_bytes("", 0), "old"}));
    assert_true(store(*state, (struct reference_entry){SIZE_TINY, "c1", {DIGEST}, "x\ny"}));
    assert_true(store(*state, (struct reference_entry){SIZE_SMALL, NULL, {DIGEST}, "gcc 12"}));
    assert_false(store(*state, (struct reference_entry){SIZE_SMALL, NULL, {""}, "no digest"}));
    assert_string_equal(sandbox_read(*state, file),
                        "format 1\n" ENTRY "tiny  c1 " DIGEST " x\nend\n");
}

static void test_stores_at_once_lose_nothing(void **state)
{
    static const char *const classes[] = {"a", "b", "c", "d", "e", "f"};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (fork() == 0) {
            for (enum problem_size size = 0; size < SIZE_COUNT; size++)
                store(*state, (struct reference_entry){size, classes[i], {DIGEST}, "gcc"});
            _exit(0);
        }
    while (wait(NULL) > 0)
        continue;
    struct reference reference;
    struct error error;
    assert_true(load(*state, &reference, &error));
    assert_int_equal(reference.entries.count, COUNT_OF(classes) * SIZE_COUNT);
}

static void test_as_windows_saves_it(void **state)
{
    struct reference reference;
    struct error error;
    sandbox_write(*state, file,
                  "\ufeffformat 1\r\n# why\r\nsmall\t- " DIGEST " gcc 12 \r\n\r\nend");
    assert_true(load(*state, &reference, &error));
    assert_string_equal(reference_find(&reference, SIZE_SMALL, NULL)->digest.hex, DIGEST);
    assert_string_equal(reference.entries.items[0].compiler, "gcc 12");
    assert_null(reference_find(&reference, SIZE_SMALL, "c1"));
}

static void test_damage_is_named_and_kept(void **state)
{
    static const struct {
        const char *text;
        int line;
        const char *cause;
    } cases[] = {
        {"", 1, "empty"},
        {ENTRY, 1, "format 1"},
        {"format 2\nanything\n", 1, "newer"},
        {"format 1\n<<<<<<< HEAD\n" ENTRY, 2, "merge conflict"},
        {"format 1\n" ENTRY, 2, "truncated"},
        {"format 1\nsmall - 0123\nend\n", 2, "64 hex digits"},
        {"format 1\nhuge - " DIGEST "\nend\n", 2, "tiny, small, large"},
        {"format 1\n" ENTRY ENTRY "end\n", 3, "duplicate"},
        {"format 1\nend\n" ENTRY, 3, "follows `end`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reference reference;
        struct error error;
        sandbox_write(*state, file, cases[i].text);
        assert_false(load(*state, &reference, &error));
        expect_error(*state, &error, sandbox_path(*state, file), cases[i].line, cases[i].cause);
        assert_false(store(*state, (struct reference_entry){SIZE_TINY, NULL, {DIGEST}, "gcc"}));
        assert_string_equal(sandbox_read(*state, file), cases[i].text);
    }
}

static void test_every_truncation_is_seen(void **state)
{
    struct sandbox *sandbox = *state;
    static const char whole[] = "format 1\n" ENTRY "large - " DIGEST " gcc 12\nend";
    for (size_t length = 0; length <= strlen(whole); length++) {
        struct reference reference;
        struct error error;
        sandbox_write(sandbox, file, text_copy_bytes(&sandbox->arena, whole, length));
        assert_int_equal(load(sandbox, &reference, &error), length == strlen(whole));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_store_adds_and_replaces),  SANDBOX_TEST(test_stores_at_once_lose_nothing),
        SANDBOX_TEST(test_as_windows_saves_it),      SANDBOX_TEST(test_damage_is_named_and_kept),
        SANDBOX_TEST(test_every_truncation_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
