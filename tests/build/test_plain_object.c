#include "support/expect.h"

#include "base/file.h"
#include "build/plain_object.h"

#include <stdlib.h>

#define KERNEL                                                                                     \
    "int common; int puts(const char *);\n"                                                        \
    "__attribute__((weak)) int helper(void) { return VALUE; }\n"                                   \
    "int fpk_kernel(void) { puts(\"\"); return helper() + common++; }\n"

static struct text compile(struct sandbox *sandbox, const char *command, const char *source)
{
    struct text object = {.arena = &sandbox->arena};
    struct error error;
    sandbox_write(sandbox, "k.c", source);
    expect_run(sandbox, 0, "%s -fcommon -c k.c", command);
    assert_true(file_read(sandbox_path(sandbox, "k.o"), 1 << 20, &object, &error));
    return object;
}

static void two_builds_share_no_weak_or_common_symbol(void **state)
{
    struct sandbox *sandbox = *state;
    struct text first = compile(sandbox, "gcc -DVALUE=1", KERNEL);
    struct text second = compile(sandbox, "clang -DVALUE=2", KERNEL);
    assert_true(plain_object_rename(&first, "a") && plain_object_rename(&second, "b"));

    struct error error;
    assert_true(file_write(sandbox_path(sandbox, "a.o"), first.bytes, first.length, &error));
    assert_true(file_write(sandbox_path(sandbox, "b.o"), second.bytes, second.length, &error));
    sandbox_write(sandbox, "main.c",
                  "int a_kernel(void), b_kernel(void);\n"
                  "int main(void) { int a = a_kernel(); return 10 * a + b_kernel(); }\n");
    expect_run(sandbox, 12, "gcc main.c a.o b.o && ./a.out");
}

static void what_is_not_plain_is_left_to_the_linker(void **state)
{
    struct text objects[] = {
        compile(*state, "gcc -DVALUE=1",
                KERNEL "__attribute__((constructor)) void early(void) {}\n"),
        compile(*state, "g++",
                "inline int f() { return 1; } extern \"C\" int fpk_kernel() { return f(); }\n"),
        compile(*state, "gcc", "void fpk_kernel(void); void other(void) { fpk_kernel(); }\n"),
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        assert_false(plain_object_rename(&objects[i], "a"));
}

/* ASan is the judge of reads out of bounds. */
static void a_damaged_object_is_never_read_past_its_end(void **state)
{
    struct text whole = compile(*state, "gcc -DVALUE=1", KERNEL);
    unsigned seed = 1, refused = 0;
    for (int round = 0; round < 2000; round++) {
        struct arena arena = {0};
        struct text object = {.arena = &arena};
        text_append_bytes(&object, whole.bytes, whole.length);
        for (int i = 0; i < 8; i++)
            object.bytes[(size_t)rand_r(&seed) % object.length] = (char)rand_r(&seed);
        refused += !plain_object_rename(&object, "a");
        arena_free(&arena);
    }
    assert_in_range(refused, 1, 1999);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(two_builds_share_no_weak_or_common_symbol),
        SANDBOX_TEST(what_is_not_plain_is_left_to_the_linker),
        SANDBOX_TEST(a_damaged_object_is_never_read_past_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
