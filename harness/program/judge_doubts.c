/* What a pass leaves unchecked. Each doubt is one line, which the runner shows as a warning. */
#include "judge_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    DATA_TIME = 1000000000, /* when each of the test's data files seems to have been written */
    DEEPEST_FOLDER = 16,
    SHOWN_FILES = 3
};

typedef void file_visitor(void *context, const char *path, const struct stat *status);

/* `path` has JUDGE_PATH_SIZE bytes, and is as it was afterwards. */
static void visit_files(char *path, int depth, file_visitor *visit, void *context)
{
    size_t length = strlen(path), room = JUDGE_PATH_SIZE - length;
    DIR *folder = depth < DEEPEST_FOLDER ? opendir(path) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            (size_t)snprintf(path + length, room, "/%s", entry->d_name) >= room ||
            lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            visit_files(path, depth + 1, visit, context);
        else if (S_ISREG(status.st_mode))
            visit(context, path, &status);
    }
    path[length] = '\0';
    closedir(folder);
}

static void mark_file(void *context, const char *path, const struct stat *status)
{
    (void)context, (void)status;
    const struct timespec times[2] = {{.tv_sec = DATA_TIME}, {.tv_sec = DATA_TIME}};
    utimensat(AT_FDCWD, path, times, 0);
}

void judge_mark_data(const char *working)
{
    char path[JUDGE_PATH_SIZE];
    snprintf(path, sizeof path, "%s", working);
    visit_files(path, 0, mark_file, NULL);
}

struct leftovers {
    const struct judge *judge;
    const char *folder;
    size_t name_at, count;
    char names[JUDGE_TEXT_SIZE];
};

static void note_leftover(void *context, const char *path, const struct stat *status)
{
    struct leftovers *left = context;
    if (status->st_mtime == DATA_TIME || status->st_size == 0)
        return;
    for (size_t i = 0; i < left->judge->output_count; i++) {
        char compared[JUDGE_PATH_SIZE];
        struct stat same;
        if (judge_written_path(compared, left->folder, left->judge->outputs[i].name) &&
            stat(compared, &same) == 0 && same.st_ino == status->st_ino)
            return;
    }
    if (left->count++ < SHOWN_FILES)
        judge_say(left->names, "%s%.100s", *left->names ? ", " : "", path + left->name_at);
}

void judge_doubt_files(const struct judge *judge, struct judge_trial *trial)
{
    char path[JUDGE_PATH_SIZE], *doubts = trial->finding.doubts;
    struct leftovers left = {.judge = judge, .folder = trial->process.folder};
    for (size_t i = 0; i < judge->output_count; i++) {
        struct stat status;
        if (judge_written_path(path, left.folder, judge->outputs[i].name) &&
            stat(path, &status) == 0 && status.st_mtime == DATA_TIME)
            judge_say(doubts,
                      "the output %s was only copied in as `data`, and the program did not write "
                      "it, so comparing it checks nothing\n",
                      judge->outputs[i].name);
    }

    if (!judge_written_path(path, left.folder, "."))
        return;
    left.name_at = strlen(path) + 1;
    visit_files(path, 0, note_leftover, &left);
    if (left.count > SHOWN_FILES)
        judge_say(left.names, " and %lu more", (unsigned long)(left.count - SHOWN_FILES));
    if (left.count)
        judge_say(doubts,
                  "the program wrote files that are not compared: %s; if they hold results, name "
                  "them in the test's `outputs`\n",
                  left.names);
}

static void name_field(const struct fpcmp_field *field, char name[JUDGE_TEXT_SIZE])
{
    name[0] = '\0';
    if (field->column_name)
        judge_say(name, "column \"%.60s\" of ", field->column_name);
    else if (field->line_pattern)
        judge_say(name, "number %u of the lines like '%.80s' in ", field->column,
                  field->line_pattern);
    else if (field->column)
        judge_say(name, "column %u of ", field->column);
}

/* The fields of one output that check least. */
struct weak_fields {
    char all_nan[JUDGE_TEXT_SIZE], coarsest[JUDGE_TEXT_SIZE];
    bool has_all_nan;
    int fewest_digits;
    double scale;
};

static void note_field(void *context, const struct fpcmp_field *field)
{
    struct weak_fields *weak = context;
    if (field->scale > weak->scale)
        weak->scale = field->scale;
    if (field->nans && field->nans == field->compared && !weak->has_all_nan) {
        weak->has_all_nan = true;
        name_field(field, weak->all_nan);
    }
    if (field->printed_digits &&
        (!weak->fewest_digits || field->printed_digits < weak->fewest_digits)) {
        weak->fewest_digits = field->printed_digits;
        name_field(field, weak->coarsest);
    }
}

static struct weak_fields survey_fields(const struct judge *judge, size_t output,
                                        const struct judge_tolerance *tolerance,
                                        struct fpcmp_result *result)
{
    struct weak_fields weak = {.scale = 0};
    struct fpcmp_options options = judge_options(judge, &judge->outputs[output], tolerance);
    options.on_field = note_field;
    options.context = &weak;
    judge_survey(judge, judge->trials->process.folder, output, &options, result);
    return weak;
}

void judge_doubt_values(const struct judge *judge, struct judge_trial *first)
{
    struct judge_finding *finding = &first->finding;
    char nan_fields[JUDGE_TEXT_SIZE] = "";
    uint64_t nans = 0, fractional = 0;
    bool any_binary = false;
    for (size_t i = 0; i < judge->output_count; i++) {
        const struct judge_file *file = &judge->outputs[i];
        struct judge_output *output = &first->outputs[i];
        struct fpcmp_result result;
        struct weak_fields weak = survey_fields(judge, i, NULL, &result);
        output->numbers = result.compared;
        output->is_binary = result.is_binary;
        output->fewest_digits = weak.fewest_digits;
        output->scale = weak.scale;
        if ((uint64_t)result.printed_digits > finding->printed_digits)
            finding->printed_digits = (uint64_t)result.printed_digits;
        nans += result.nans;
        fractional += result.fractional;
        any_binary = any_binary || result.is_binary || !judge_is_text(file);

        if (weak.has_all_nan)
            judge_say(nan_fields,
                      "%s%s holds only NaN, so any variant that gives NaN there passes\n",
                      weak.all_nan, file->name);
        if (result.overflowed_fields)
            judge_say(
                finding->doubts,
                "%s has ****, as Fortran prints for a number that does not fit its format; such "
                "a value is not checked, so widen the format\n",
                file->name);
    }
    finding->all_nan = nans && nans >= fractional && !finding->printed_digits;
    finding->lacks_floats = !fractional && !finding->printed_digits && !any_binary;
    if (!finding->all_nan)
        judge_say(finding->doubts, "%s", nan_fields);
}

static bool same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool same_selection(const struct fpcmp_field_rule *left,
                           const struct fpcmp_field_rule *right)
{
    return same_text(left->line, right->line) && left->column == right->column &&
           same_text(left->column_name, right->column_name);
}

/* The first of these rules that matches nothing in an output, or NULL. */
static const struct fpcmp_field_rule *find_unused(const struct judge *judge, size_t output,
                                                  const struct fpcmp_field_rule *rules,
                                                  size_t count)
{
    struct fpcmp_options options = judge_options(judge, &judge->outputs[output], NULL);
    struct fpcmp_result result;
    if (!count)
        return NULL;
    options.rules = rules;
    options.rule_count = count;
    judge_survey(judge, judge->trials->process.folder, output, &options, &result);
    return result.unused_rule ? &rules[result.unused_rule - 1] : result.compared ? NULL : rules;
}

/* A rule that names no output is given to them all, and need only match in one. */
static bool serves_elsewhere(const struct judge *judge, const struct judge_trial *trial,
                             size_t output, const struct fpcmp_field_rule *rule)
{
    for (size_t i = 0; i < judge->output_count; i++) {
        const struct judge_tolerance *other = &trial->outputs[i].tolerance;
        for (size_t j = 0; i != output && j < other->rule_count; j++)
            if (same_selection(&other->rules[j], rule) && !find_unused(judge, i, rule, 1))
                return true;
    }
    return false;
}

static void say_rule(char *text, const struct fpcmp_field_rule *rule)
{
    judge_say(text, "the field rule for");
    if (rule->line)
        judge_say(text, " `line: %.100s`", rule->line);
    if (rule->column_name)
        judge_say(text, " `column: %.60s`", rule->column_name);
    else if (rule->column)
        judge_say(text, " `column: %u`", rule->column);
    else if (!rule->line)
        judge_say(text, " a whole output");
}

static bool doubt_unused_rule(const struct judge *judge, struct judge_trial *trial, size_t output)
{
    const struct judge_tolerance *tolerance = &trial->outputs[output].tolerance;
    for (size_t next = 0; next < tolerance->rule_count;) {
        const struct fpcmp_field_rule *rule =
            find_unused(judge, output, tolerance->rules + next, tolerance->rule_count - next);
        if (!rule)
            break;
        if (!serves_elsewhere(judge, trial, output, rule)) {
            say_rule(trial->finding.doubts, rule);
            judge_say(trial->finding.doubts,
                      " serves no number in %s; correct it, or move it before a wider rule\n",
                      judge->outputs[output].name);
            return true;
        }
        next = (size_t)(rule - tolerance->rules) + 1;
    }
    return false;
}

static double bound_of(const char *const *bounds, enum fpcmp_measure measure)
{
    double value = 0;
    if (bounds[measure])
        fpcmp_check_bound(bounds[measure], &value);
    return value;
}

/* Whether rounding to so many digits can hide more than the tolerance allows. `abs` is taken for
 * values near 1. */
static bool is_finer_than(const char *const *bounds, enum fpcmp_type type, int digits)
{
    double step = 1 / (double)(UINT64_C(1) << fpcmp_types[type].fraction_bits), rounding = 5;
    for (int i = 0; i < digits && rounding > step / 2; i++)
        rounding /= 10;
    bool finer = digits && step / 2 < rounding;
    for (enum fpcmp_measure measure = 0; measure < FPCMP_MEASURES; measure++)
        finer = finer && bound_of(bounds, measure) * (measure == FPCMP_ULP ? step : 1) < rounding;
    return finer;
}

/* It passes over the fields whose own rules allow for the few digits that they print. */
static struct weak_fields find_coarsest(const struct judge *judge, size_t output,
                                        struct judge_tolerance tolerance)
{
    struct fpcmp_field_rule rules[FPCMP_MAX_RULES];
    if (tolerance.rule_count > FPCMP_MAX_RULES)
        tolerance.rule_count = FPCMP_MAX_RULES;
    tolerance.rules = memcpy(rules, tolerance.rules, tolerance.rule_count * sizeof *rules);
    for (;;) {
        struct fpcmp_result result;
        struct weak_fields weak = survey_fields(judge, output, &tolerance, &result);
        bool is_settled = true;
        for (struct fpcmp_field_rule *rule = rules; rule < rules + tolerance.rule_count; rule++) {
            if (!rule->ignore &&
                !is_finer_than(rule->bound, judge->outputs[output].type, weak.fewest_digits)) {
                rule->ignore = true;
                is_settled = false;
            }
        }
        if (is_settled)
            return weak;
    }
}

static void doubt_digits(const struct judge *judge, struct judge_trial *trial, size_t output)
{
    const struct judge_file *file = &judge->outputs[output];
    const struct judge_output *seen = &judge->trials->outputs[output];
    const struct judge_tolerance *tolerance = &trial->outputs[output].tolerance;
    /* The runner speaks where there are no rules, and no field has enough. */
    if (!judge_is_text(file) || !is_finer_than(tolerance->bound, file->type, seen->fewest_digits) ||
        (!tolerance->rule_count &&
         is_finer_than(tolerance->bound, file->type, (int)trial->finding.printed_digits)))
        return;
    struct weak_fields weak = find_coarsest(judge, output, *tolerance);
    if (is_finer_than(tolerance->bound, file->type, weak.fewest_digits))
        judge_say(
            trial->finding.doubts,
            "%s%s shows only %d significant digits; if it is rounded to those, a larger drift "
            "than the tolerance can hide there, so print more digits\n",
            weak.coarsest, file->name, weak.fewest_digits);
}

void judge_doubt_tolerance(const struct judge *judge, struct judge_trial *trial)
{
    bool has_unused = false;
    for (size_t i = 0; i < judge->output_count; i++) {
        const struct judge_tolerance *tolerance = &trial->outputs[i].tolerance;
        double scale = judge->trials->outputs[i].scale,
               bound = bound_of(tolerance->bound, FPCMP_ABS);
        has_unused = has_unused || doubt_unused_rule(judge, trial, i);
        doubt_digits(judge, trial, i);
        /* A small bound on values that are smaller still does check that they stay small. */
        if (bound >= 1 && scale > 0 && bound >= scale)
            judge_say(trial->finding.doubts,
                      "`abs: %s` is no less than any value in %s, so a value with no correct digit "
                      "passes; `fprepro calibrate` suggests a bound\n",
                      tolerance->bound[FPCMP_ABS], judge->outputs[i].name);
    }
}
