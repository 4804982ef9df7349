#include "suite/load_tests.h"

#include "base/path.h"
#include "base/table.h"
#include "suite/command.h"
#include "suite/files.h"
#include "suite/load_outputs.h"
#include "suite/load_recorded.h"
#include "suite/load_tolerance.h"
#include "suite/load_variants.h"
#include "suite/pattern.h"
#include "suite/typing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_THREADS = 1024,
    LONGEST_NAME_PART = 200 /* leaves room in a file name for ".ref" and a temporary's suffix */
};

#define SHARED_KEYS                                                                                \
    "tolerance", "timeout", "cflags", "ldflags", "xfail", "requires", "unsupported", "variants",   \
        "uses", "openmp", "deterministic", "reference", "wide"
#define PROGRAM_KEYS                                                                               \
    "check", "launcher", "args", "stdin", "data", "env", "exit", "outputs", "ignore",              \
        "ignore_whitespace"

static void read_timeout(struct loader *loader, const struct node *node, double *timeout)
{
    const char *text;
    if (!field_text(loader, node, &text))
        return;
    char *end;
    *timeout = strtod(text, &end);
    if (end[strspn(end, " ")] || !(*timeout > 0 && *timeout <= LONGEST_TIMEOUT))
        field_reject(loader, node, "must be a number of seconds above 0 and up to %d, such as 60",
                     LONGEST_TIMEOUT);
}

static bool is_pinned(struct words names, const char *variant, enum expectation expect)
{
    return words_contain(names, variant) ||
           words_contain(names, expect == EXPECT_EXACT ? "exact" : "tolerance");
}

static void read_pin(struct loader *loader, const struct node *node, struct test *test)
{
    if (!node)
        return;
    struct words names = {0};
    struct node_span items = field_comma_items(loader, node);
    ARRAY_EACH (item, items)
        if (load_check_variant(loader, item->line, item->text,
                               WORDS("exact", "tolerance", "custom", "all")))
            words_add_new(loader->scratch, &names, item->text);
    if (!names.count)
        field_reject(loader, node, "names no variant; write [strict], or remove the key");

    struct words *pin = &test->variants;
    *pin = test->named_variants = (struct words){0};
    ARRAY_EACH (name, names)
        if (!words_contain(WORDS("exact", "tolerance", "all"), *name))
            words_add(loader->arena, &test->named_variants, text_copy(loader->arena, *name));
    if (words_contain(names, "all"))
        return;
    words_add(loader->scratch, &names, "strict");
    ARRAY_EACH (variant, loader->suite->variants)
        if (is_pinned(names, variant->name, variant->expect))
            words_add(loader->arena, pin, variant->name);
    if (is_pinned(names, "custom", EXPECT_TOLERANCE))
        words_add(loader->arena, pin, "custom");
}

/* The test's own flags come after those of `defaults`. */
static void add_flags(struct loader *loader, const struct node *node, struct words *flags)
{
    struct words more;
    if (!field_flags(loader, node, &more))
        return;
    *flags = words_copy(loader->arena, *flags);
    words_extend(loader->arena, flags, more);
}

static void read_watch(struct loader *loader, const struct node *node, struct watch *watch)
{
    if (!node || !field_check_keys(loader, node, WORDS("function", "value", "count")))
        return;
    field_text(loader, node_find(node, "count"), &watch->count);
    if (!field_text(loader, node_find(node, "function"), &watch->function) ||
        !field_text(loader, node_find(node, "value"), &watch->value))
        field_fail(loader, node->line,
                   "`watch` needs a function and its value, as in {function: dump, value: x}");
}

static void read_wide(struct loader *loader, const struct node *node, struct wide_build *wide)
{
    if (!node || !field_check_keys(loader, node, WORDS("cflags", "ldflags", "rewrite", "watch")))
        return;
    *wide = (struct wide_build){0};
    field_flags(loader, node_find(node, "cflags"), &wide->cflags);
    field_flags(loader, node_find(node, "ldflags"), &wide->ldflags);
    field_boolean(loader, node_find(node, "rewrite"), &wide->rewrites);
    read_watch(loader, node_find(node, "watch"), &wide->watch);
    wide->is_given = wide->cflags.count || wide->rewrites;
}

static void read_shared_keys(struct loader *loader, const struct node *node, struct test *test)
{
    add_flags(loader, node_find(node, "cflags"), &test->cflags);
    add_flags(loader, node_find(node, "ldflags"), &test->ldflags);
    read_timeout(loader, node_find(node, "timeout"), &test->timeout);
    field_conditions(loader, node_find(node, "xfail"), &test->xfail);
    field_conditions(loader, node_find(node, "requires"), &test->requirements);
    field_conditions(loader, node_find(node, "unsupported"), &test->unsupported);
    read_pin(loader, node_find(node, "variants"), test);
    read_wide(loader, node_find(node, "wide"), &test->wide);
    field_choices(loader, node_find(node, "uses"),
                  WORDS(use_name(USE_LIBM), use_name(USE_COMPLEX), use_name(USE_FORTRAN_RUNTIME),
                        use_name(USE_LONG_DOUBLE), use_name(USE_FLOAT16)),
                  &test->uses);

    long threads;
    bool deterministic;
    if (field_integer(loader, node_find(node, "openmp"), 0, MOST_THREADS, &threads))
        test->openmp_threads = (int)threads;
    if (field_boolean(loader, node_find(node, "deterministic"), &deterministic))
        test->nondeterministic = !deterministic;
    test->no_reference = field_choice(loader, node_find(node, "reference"), WORDS("stored", "none"),
                                      test->no_reference);
}

static struct words read_variables(struct loader *loader, const struct node *node)
{
    struct words variables = {0};
    if (node->kind != NODE_MAP) {
        /* One string may be `A=1 B=2`, or `A=two words`. */
        field_words(loader, node, &variables);
        for (size_t i = 1; node->kind == NODE_TEXT && i < variables.count; i++)
            if (!strchr(variables.items[i], '='))
                return words_copy(loader->arena, WORDS(text_copy(loader->arena, node->text)));
        return variables;
    }
    ARRAY_EACH (entry, node->children) {
        const char *value = "";
        if (entry->kind != NODE_TEXT || *entry->text)
            field_text(loader, entry, &value);
        if (strchr(entry->key, '='))
            field_reject(loader, entry, "has = in a variable's name; write NAME: VALUE");
        words_add(loader->arena, &variables,
                  text_format(loader->arena, "%s=%s", entry->key, value));
    }
    return variables;
}

static const char *variable_name(struct loader *loader, const char *variable)
{
    return text_copy_bytes(loader->scratch, variable, strcspn(variable, "="));
}

/* The test's own variables join those of `defaults`, and win. */
static void add_environment(struct loader *loader, const struct node *node,
                            struct words *environment)
{
    if (!node)
        return;
    struct words inherited = *environment, own = read_variables(loader, node);
    struct table names = {0};
    ARRAY_EACH (variable, own) {
        const char *name = variable_name(loader, *variable);
        if (!*name || !strchr(*variable, '=') || strchr(name, ' ') || table_get(&names, name))
            field_fail(loader, node->line, "`%s` under `env` %s",
                       typing_excerpt(loader->scratch, *variable),
                       table_get(&names, name) ? "sets a variable again; keep one"
                                               : "must be NAME=VALUE");
        table_put(loader->scratch, &names, name, name);
    }
    *environment = (struct words){0};
    ARRAY_EACH (variable, inherited)
        if (!table_get(&names, variable_name(loader, *variable)))
            words_add(loader->arena, environment, *variable);
    words_extend(loader->arena, environment, own);
}

static void read_ignore(struct loader *loader, const struct node *node, const char **ignore)
{
    if (!node)
        return;
    struct pattern pattern = {.posix = {.arena = loader->arena}};
    struct node_span items = field_items(loader, node);
    ARRAY_EACH (item, items) {
        struct error error;
        char *written = text_copy(loader->scratch, item->text);
        if (text_ends_with(written, "\n")) /* as a block of text does, and no line */
            *strrchr(written, '\n') = 0;
        struct pattern own = {.posix = {.arena = loader->scratch}};
        if (!pattern_add(&own, written, &error) || !pattern_add(&pattern, written, &error)) {
            field_reject(loader, item, "is no POSIX extended regex: %s", error.message);
            return;
        }
        const char *posix = text_string(&own.posix);
        if (pattern_matches(posix, "word") && pattern_matches(posix, "x = -1.5e+3") &&
            pattern_matches(posix, "7"))
            field_reject(loader, item, "matches every line, so nothing is compared; narrow it");
    }
    *ignore = items.count ? text_string(&pattern.posix) : NULL;
}

static void read_check(struct loader *loader, const struct node *node, struct test *test)
{
    test->check = field_choice(loader, node_find(node, "check"),
                               WORDS(check_name(CHECK_OUTPUT), check_name(CHECK_EXIT_STATUS)),
                               (int)test->check);
    const struct node *compared = node_find(node, "outputs") ?: node_find(node, "reference_output");
    if (test->check == CHECK_EXIT_STATUS && compared)
        field_fail(loader, compared->key_line,
                   "`%s` would not be compared under `check: exit-status`; remove it, or write "
                   "`check: output`, which checks the status too",
                   compared->key);
}

/* An empty list undoes the launcher of `defaults`. */
static void read_launcher(struct loader *loader, const struct node *node, struct words *launcher)
{
    if (node && node->kind == NODE_LIST && !node->children.count)
        *launcher = (struct words){0};
    else
        command_read(loader, node, launcher);
}

static void read_exit(struct loader *loader, const struct node *node, int *exit_status)
{
    long status;
    if (node && strcasecmp(node->text, "nonzero") == 0)
        *exit_status = EXIT_NONZERO;
    else if (node && isalpha((unsigned char)*node->text))
        field_reject(loader, node, "must be a whole number from 0 to 255, or nonzero");
    else if (field_integer(loader, node, 0, 255, &status))
        *exit_status = (int)status;
}

static void read_program_keys(struct loader *loader, const struct node *node, struct test *test)
{
    read_check(loader, node, test);
    read_launcher(loader, node_find(node, "launcher"), &test->launcher);
    field_words(loader, node_find(node, "args"), &test->args);
    files_read_one(loader, node_find(node, "stdin"), &test->stdin_path);
    files_read_data(loader, node_find(node, "data"), test);
    add_environment(loader, node_find(node, "env"), &test->environment);
    read_exit(loader, node_find(node, "exit"), &test->exit_status);
    load_outputs(loader, node_find(node, "outputs"), test);
    field_boolean(loader, node_find(node, "ignore_whitespace"), &test->ignore_whitespace);
    read_ignore(loader, node_find(node, "ignore"), &test->ignore);
    files_read_reference_output(loader, node_find(node, "reference_output"), test);
}

/* Makes the start of every test of each kind. */
static void read_defaults(struct loader *loader, const struct node *node, struct test defaults[2])
{
    struct test test = {.kind = TEST_KERNEL, .folder = loader->folder};
    field_check_keys(loader, node, WORDS(SHARED_KEYS, PROGRAM_KEYS, "sizes"));
    read_shared_keys(loader, node, &test);
    load_default_tolerance(loader, node_find(node, "tolerance"), &test);
    defaults[TEST_KERNEL] = test;

    test.kind = TEST_PROGRAM;
    load_default_tolerance(loader, node_find(node, "tolerance"), &test);
    ARRAY_ADD(loader->arena, test.outputs)->name = "stdout";
    read_program_keys(loader, node, &test);
    defaults[TEST_PROGRAM] = test;
}

const char *test_check_name(const char *name)
{
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") == length)
            return "would leave the references folder or name no file in it; choose a name with no "
                   "leading slash and no empty, `.` or `..` part";
        if (length > LONGEST_NAME_PART)
            return "is too long for a file name; keep each part within 200 bytes";
        part += length;
        if (!*part)
            return NULL;
    }
}

static void refuse_program_keys(struct loader *loader, const struct node *node)
{
    ARRAY_EACH (entry, node->children)
        if (words_contain(WORDS(PROGRAM_KEYS, "reference_output"), entry->key))
            field_fail(loader, entry->key_line,
                       "`%s` applies only to a `program`, and this test is a `kernel`; remove it",
                       entry->key);
}

/* Returns the node that holds the test's sources, or NULL. */
static const struct node *check_kind(struct loader *loader, const struct node *node)
{
    if (node->kind != NODE_MAP) {
        field_reject(loader, node, "is no test; write `- kernel: FILE` or `- program: FILE`");
        return NULL;
    }
    field_check_keys(loader, node,
                     WORDS("name", "kernel", "program", "executable", "build", "sizes", SHARED_KEYS,
                           PROGRAM_KEYS, "reference_output"));
    const struct node *kernel = node_find(node, "kernel"), *program = node_find(node, "program");
    const struct node *executable = node_find(node, "executable"),
                      *build = node_find(node, "build");
    if (executable && (kernel || program))
        field_fail(loader, executable->key_line,
                   "the test has both `%s` and `executable`; keep one, or start a new test with -",
                   (kernel ?: program)->key);
    if (build && !executable)
        field_fail(loader, build->key_line,
                   "`build` applies only to an `executable`; add that, or remove it");
    program = program ?: executable;
    if (kernel && program)
        field_fail(
            loader, program->key_line,
            "the test has both `kernel` and `program`; keep one, or start a new test with -");
    if (!kernel && !program)
        field_fail(loader, node->line,
                   "the test `%s` has no sources; add `kernel`, `program` or `executable`",
                   node_find(node, "name") ? node_find(node, "name")->text : "-");
    if (kernel)
        refuse_program_keys(loader, node);
    return loader->failed ? NULL : kernel ? kernel : program;
}

static void read_name(struct loader *loader, const struct node *node, struct test *test,
                      struct table *named)
{
    const struct node *given = node_find(node, "name");
    if (!field_text(loader, given, &test->name))
        test->name = test->recorded ? recording_executable_name(test->recorded->recording,
                                                                test->recorded->executable)
                                    : path_stem(loader->arena, test->sources.items[0]);
    const char *problem = test_check_name(test->name);
    const char *shown = typing_excerpt(loader->scratch, test->name);
    const struct node *first = table_get(named, test->name);
    if (!given)
        given = node;
    if (problem)
        field_fail(loader, given->line, "the name `%s` %s", shown, problem);
    if (first)
        field_fail(loader, given->line,
                   "duplicate test `%s`, first given on line %d; give each its own `name`", shown,
                   first->line);
    table_put(loader->scratch, named, test->name, given);
}

static void read_keys(struct loader *loader, const struct node *node, struct test *test,
                      bool are_own)
{
    read_shared_keys(loader, node, test);
    if (test->kind == TEST_PROGRAM)
        read_program_keys(loader, node, test);
    if (are_own || test->kind == TEST_PROGRAM)
        load_tolerance(loader, node_find(node, "tolerance"), test);
    else
        load_default_tolerance(loader, node_find(node, "tolerance"), test);
}

/* A size's keys stand to the test's as those stand to the defaults. */
static void read_sizes(struct loader *loader, const struct node *node, struct test *test,
                       bool are_own)
{
    field_check_keys(loader, node,
                     WORDS(size_name(SIZE_TINY), size_name(SIZE_SMALL), size_name(SIZE_LARGE)));
    const struct test plain = *test;
    for (enum problem_size size = 0; size < SIZE_COUNT; size++) {
        const struct node *keys = node_find(node, size_name(size));
        if (!field_check_keys(loader, keys, WORDS(SHARED_KEYS, PROGRAM_KEYS, "reference_output")))
            continue;
        if (are_own && test->kind == TEST_KERNEL)
            refuse_program_keys(loader, keys);
        test->sizes[size] = ARENA_NEW(loader->arena, struct test);
        *test->sizes[size] = plain;
        read_keys(loader, keys, test->sizes[size], are_own);
    }
}

static void read_test(struct loader *loader, const struct node *node, const struct test defaults[2],
                      const struct node *root, struct table *named)
{
    const struct node *sources = check_kind(loader, node);
    if (!sources)
        return;
    struct test test = defaults[text_equal(sources->key, "kernel") ? TEST_KERNEL : TEST_PROGRAM];
    test.origin = field_origin(loader, node);

    /* Prebuilt files come first, so that the libraries in `ldflags` can serve them. */
    struct words inherited = test.ldflags;
    test.ldflags = (struct words){0};
    if (text_equal(sources->key, "executable"))
        load_recorded(loader, node_find(node, "build") ?: node_find(root, "build"), sources, &test);
    else
        files_read_sources(loader, sources, &test);
    words_extend(loader->arena, &test.ldflags, inherited);
    if (loader->failed)
        return;

    read_name(loader, node, &test, named);
    read_keys(loader, node, &test, true);
    const struct node *sizes = node_find(node, "sizes");
    if (sizes)
        read_sizes(loader, sizes, &test, true);
    else
        read_sizes(loader, node_find(node_find(root, "defaults"), "sizes"), &test, false);
    ARRAY_PUSH(loader->arena, loader->suite->tests, test);
}

void load_tests(struct loader *loader, const struct node *root)
{
    struct test defaults[2];
    struct table named = {0};
    const struct node *tests = node_find(root, "tests");
    read_defaults(loader, node_find(root, "defaults"), defaults);

    /* A file of tables alone still serves `doctor` and `hunt`. */
    if (!tests && (node_find(root, "targets") || node_find(root, "families") ||
                   node_find(root, "variants") || node_find(root, "known_bugs")))
        return;
    if (!tests || node_is_empty(tests) || (tests->kind == NODE_LIST && !tests->children.count))
        field_fail(loader, tests ? tests->line : root->line,
                   "the suite has no tests; under `tests:`, add `- kernel: FILE` or `- program: "
                   "FILE`");
    else if (tests->kind != NODE_LIST)
        field_reject(loader, tests, "must be a list; start each test with a dash and a space");
    else
        for (size_t i = 0; i < tests->children.count && !loader->failed; i++)
            read_test(loader, &tests->children.items[i], defaults, root, &named);
    if (!loader->failed)
        load_note_unknown_outputs(loader, &defaults[TEST_PROGRAM]);
}
