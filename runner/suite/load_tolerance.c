#include "suite/load_tolerance.h"

#include "suite/files.h"
#include "suite/load_variants.h"
#include "suite/pattern.h"

#include <fpcmp.h>
#include <string.h>

enum {
    LAST_COLUMN = 1000000
};

struct rules {
    struct loader *loader;
    struct words outputs;
    struct test *test;
    bool are_defaults;
};

/* Returns whether there is any. */
static bool read_bounds(struct loader *loader, const struct node *node, const char **bounds)
{
    bool any = false;
    for (enum fpcmp_measure measure = 0; measure < FPCMP_MEASURES; measure++) {
        const struct node *bound = node_find(node, fpcmp_measure_name(measure));
        const char *text;
        if (!field_text(loader, bound, &text))
            continue;
        bounds[measure] = text_trim(loader->arena, text);
        const char *problem = fpcmp_check_bound(bounds[measure], NULL);
        if (problem)
            field_reject(loader, bound, "%s; write a bound of zero or more, such as 0.001 or 1e-9",
                         problem);
        any = true;
    }
    return any;
}

/* A program's outputs are known, so a misspelt one need not wait for the run. */
static const char *read_output_name(const struct rules *rules, int line, const char *written)
{
    struct loader *loader = rules->loader;
    const char *name = written;
    if (rules->outputs.count && !words_contain(rules->outputs, name)) {
        name = files_inside(loader->scratch, name);
        if (!words_contain(rules->outputs, name))
            field_fail_unknown(loader, line, "output", written, rules->outputs);
    } else if (rules->test->kind == TEST_PROGRAM) {
        name = files_output_name(loader->scratch, name);
    }
    return text_copy(loader->arena, name ? name : written);
}

static const char *read_line_pattern(struct loader *loader, const struct node *node)
{
    struct pattern pattern = {.posix = {.arena = loader->arena}};
    struct error error;
    const char *written;
    if (!field_text(loader, node, &written))
        return NULL;
    if (!pattern_add(&pattern, written, &error))
        field_reject(loader, node, "is no POSIX extended regex: %s", error.message);
    return text_string(&pattern.posix);
}

/* In quotes, digits are the name of a column. */
static void read_column(struct loader *loader, const struct node *node,
                        struct fpcmp_field_rule *rule)
{
    long column;
    if (!node || !node->plain || !pattern_matches("^ *[-+]?[0-9]+ *$", node->text))
        field_text(loader, node, &rule->column_name);
    else if (field_integer(loader, node, 1, LAST_COLUMN, &column))
        rule->column = (unsigned)column;
}

static bool could_be_csv(const struct rules *rules, const char *name)
{
    ARRAY_EACH (output, rules->test->outputs)
        if (output->format == FPCMP_CSV && (!name || text_equal(output->name, name)))
            return true;
    return !rules->outputs.count;
}

static struct field_rule read_field_rule(const struct rules *rules, const struct node *node,
                                         const char *output)
{
    struct loader *loader = rules->loader;
    struct field_rule field = {.output = output};
    struct fpcmp_field_rule *rule = &field.rule;
    struct words keys = WORDS("line", "column", "ignore", "abs", "rel", "ulp", "norm", "output");
    keys.count -= output != NULL;
    field_check_keys(loader, node, keys);

    const char *named;
    if (field_text(loader, node_find(node, "output"), &named))
        field.output = read_output_name(rules, node_find(node, "output")->line, named);
    rule->line = read_line_pattern(loader, node_find(node, "line"));
    read_column(loader, node_find(node, "column"), rule);
    field_boolean(loader, node_find(node, "ignore"), &rule->ignore);
    bool has_bound = read_bounds(loader, node, rule->bound);

    if (!field.output && !rule->line && !rule->column && !rule->column_name)
        field_fail(loader, node->line,
                   "the field rule would match every value; add `output`, `line` or `column`");
    if (has_bound == rule->ignore)
        field_fail(loader, node->line, "the field rule %s",
                   has_bound ? "has both a bound and `ignore`; keep one"
                             : "has no bound; add `abs`, `rel`, `ulp`, `norm` or `ignore: true`");
    if (rule->column_name && !could_be_csv(rules, field.output))
        field_reject(loader, node_find(node, "column"),
                     "is a name, and only a CSV file's columns have names; give the output `as: "
                     "csv`, or count the line's numbers from 1");
    return field;
}

/* Each of a kernel's outputs is one field, so its rule is that output's tolerance. */
static void add_kernel_rule(const struct rules *rules, const struct node *node, const char *variant,
                            const struct field_rule *field)
{
    struct loader *loader = rules->loader;
    const struct fpcmp_field_rule *given = &field->rule;
    struct tolerance_rule rule = {variant, field->output, .origin = field_origin(loader, node)};
    memcpy(rule.tolerance.bound, given->bound, sizeof given->bound);
    if (!given->line && !given->column && !given->column_name && !given->ignore)
        ARRAY_PUSH(loader->arena, rules->test->tolerances, rule);
    else if (!rules->are_defaults)
        field_fail(loader, node->line,
                   "`line`, `column` and `ignore` apply only to a `program`, and this test is a "
                   "`kernel`; give the rule just an `output` and bounds");
}

static void read_fields(const struct rules *rules, const struct node *node,
                        struct tolerance_rule *owner)
{
    struct loader *loader = rules->loader;
    if (!node || node_is_empty(node))
        return;
    if (node->kind != NODE_LIST)
        field_reject(loader, node, "must be a list of rules, such as [{column: 2, abs: 1e-9}]");
    else if (node->children.count > FPCMP_MAX_RULES)
        field_reject(loader, node, "has more than the limit of %d rules; join some by their `line`",
                     FPCMP_MAX_RULES);
    for (size_t i = 0; i < node->children.count && !loader->failed; i++) {
        const struct node *entry = &node->children.items[i];
        struct field_rule field = read_field_rule(rules, entry, owner->output);
        if (rules->test->kind == TEST_KERNEL)
            add_kernel_rule(rules, entry, owner->variant, &field);
        else
            ARRAY_PUSH(loader->arena, owner->tolerance.fields, field);
    }
}

static void read_rule(const struct rules *rules, const struct node *node, const char *variant,
                      const char *output)
{
    struct loader *loader = rules->loader;
    struct words keys =
        WORDS("abs", "rel", "ulp", "norm", "scale", "fields", "outputs", "variants");
    keys.count -= output ? 2 : variant ? 1 : 0;
    if (!field_check_keys(loader, node, keys))
        return;

    struct tolerance_rule rule = {variant, output, .origin = field_origin(loader, node)};
    struct node_span outputs = field_entries(loader, node_find(node, "outputs"));
    struct node_span variants = field_entries(loader, node_find(node, "variants"));
    bool has_bound = read_bounds(loader, node, rule.tolerance.bound);
    rule.tolerance.scale =
        SCALE_OUTPUT + field_choice(loader, node_find(node, "scale"), WORDS("output", "field"), -1);
    read_fields(rules, node_find(node, "fields"), &rule);
    rule.keeps_bounds = !has_bound && (rule.tolerance.scale || node_find(node, "fields"));
    /* An empty rule asks for equal values, unless it only leads to narrower rules. */
    if (has_bound || rule.keeps_bounds || ((variant || output) && !outputs.count))
        ARRAY_PUSH(loader->arena, rules->test->tolerances, rule);

    ARRAY_EACH (entry, outputs)
        read_rule(rules, entry, variant, read_output_name(rules, entry->key_line, entry->key));
    ARRAY_EACH (entry, variants)
        if (load_check_variant(loader, entry->key_line, entry->key, WORDS("custom")))
            read_rule(rules, entry, text_copy(loader->arena, entry->key), NULL);
}

static void replace_rules(const struct rules *rules, const struct node *node)
{
    if (!node)
        return;
    memset(&rules->test->tolerances, 0, sizeof rules->test->tolerances);
    read_rule(rules, node, NULL, NULL);
}

void load_tolerance(struct loader *loader, const struct node *node, struct test *test)
{
    struct words outputs = test_output_names(loader->scratch, test);
    replace_rules(&(struct rules){loader, outputs, test, .are_defaults = false}, node);
}

void load_default_tolerance(struct loader *loader, const struct node *node, struct test *test)
{
    replace_rules(&(struct rules){loader, .test = test, .are_defaults = true}, node);
}

/* Only a run shows a kernel's outputs. */
static bool may_have_output(struct loader *loader, const char *name)
{
    ARRAY_EACH (test, loader->suite->tests)
        for (enum problem_size size = SIZE_TINY; size <= SIZE_LARGE; size++)
            if (test->kind == TEST_KERNEL ||
                words_contain(test_output_names(loader->scratch, test_at_size(test, size)), name))
                return true;
    return false;
}

static void note_if_unknown(struct loader *loader, struct origin origin, const char *name)
{
    if (name && !may_have_output(loader, name))
        words_add_new(loader->arena, &loader->suite->notes,
                      text_format(loader->arena,
                                  "%s:%d: no test has the output '%s', so that tolerance serves "
                                  "nothing; correct the name, or add it to `outputs`.",
                                  origin.file, origin.line, name));
}

void load_note_unknown_outputs(struct loader *loader, const struct test *defaults)
{
    ARRAY_EACH (rule, defaults->tolerances) {
        note_if_unknown(loader, rule->origin, rule->output);
        ARRAY_EACH (field, rule->tolerance.fields)
            note_if_unknown(loader, rule->origin, field->output);
    }
}
