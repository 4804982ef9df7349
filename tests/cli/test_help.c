#include "cli/commands.h"
#include "support/expect.h"

static void help_shows_each_option_and_an_example(void **state)
{
    struct sandbox *sandbox = *state;
    for (const struct command *const *command = all_commands; *command; command++) {
        const char *name = (*command)->name;
        expect_run(sandbox, 0, "fprepro --help");
        expect_output(sandbox, text_format(&sandbox->arena, "\n  %s ", name));
        expect_run(sandbox, 0, "fprepro %s --help | tee a && fprepro help %s | cmp - a", name,
                   name);
        expect_output(sandbox, "Examples:\n  ");
        for (const struct option *option = options; option->name; option++)
            if (option_is_for(option, *command))
                expect_output(sandbox, text_format(&sandbox->arena, " --%s", option->name));
    }
    expect_run(sandbox, 0, "fprepro clean -h");
    expect_no_output(sandbox, "--cc");
}

static void version_and_usage_errors(void **state)
{
    struct sandbox *sandbox = *state;
    expect_run(sandbox, 0, "fprepro --version");
    assert_string_equal(sandbox->output, "fprepro " FPREPRO_VERSION "\n");
    expect_run(sandbox, 2, "fprepro");
    expect_run(sandbox, 2, "touch a.c && fprepro a.c 2>&1 >/dev/null");
    expect_output(sandbox, "fprepro run a.c");
}

static void output_that_is_lost_is_an_error(void **state)
{
    struct sandbox *sandbox = *state;
    expect_run(sandbox, 2, "fprepro --version >/dev/full");
    expect_output(sandbox, "standard output: No space left");
    expect_run(sandbox, 2, "fprepro list >&-");
}

/* `words` are what bash would put in COMP_WORDS, after the program's name. */
static void expect_offers(struct sandbox *sandbox, const char *words, const char *offers)
{
    sandbox_write(sandbox, "try.bash",
                  "source <(fprepro help --completion)\n"
                  "COMP_WORDS=(fprepro \"$@\") COMP_CWORD=$#\n"
                  "_fprepro; IFS='|'; printf %s \"${COMPREPLY[*]}\"\n");
    expect_run(sandbox, 0, "bash try.bash %s", words);
    assert_string_equal(sandbox->output, offers);
}

static void bash_completes_commands_options_and_values(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "my suite/a.c", "");
    sandbox_write(sandbox, "my.c", "");
    expect_offers(sandbox, "li", "list|lit-config");
    expect_offers(sandbox, "help cl", "clean");
    expect_offers(sandbox, "run --filt", "--filter|--filter-out");
    expect_offers(sandbox, "clean --filt", "");
    expect_offers(sandbox, "run --size = t", "tiny");
    expect_offers(sandbox, "run --variant O1,of", "O1,ofast");
    expect_offers(sandbox, "run --bisect-on of", "");
    expect_offers(sandbox, "run --target ho", "host");
    expect_offers(sandbox, "run --work-dir my", "my suite");
    expect_offers(sandbox, "run -v my.", "my.c");
    expect_offers(sandbox, "run --rel my", "");
}

static void the_man_page_is_clean_and_complete(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "man");
    expect_run(sandbox, 0, "MANWIDTH=200 man --warnings -l %s 2>warnings && test ! -s warnings",
               words_quote(&sandbox->arena, BINARY_DIR "/share/man/man1/fprepro.1"));
    for (const struct option *option = options; option->name; option++)
        expect_output(sandbox, text_format(&sandbox->arena, "--%s", option->name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(help_shows_each_option_and_an_example),
        SANDBOX_TEST(version_and_usage_errors),
        SANDBOX_TEST(output_that_is_lost_is_an_error),
        SANDBOX_TEST(bash_completes_commands_options_and_values),
        SANDBOX_TEST(the_man_page_is_clean_and_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
