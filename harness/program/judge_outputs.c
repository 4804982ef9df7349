/* A trial's outputs beside the first trial's, through fpcmp. */
#include "judge_files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    SHOWN_LINE = 200,
    SHOWN_BEFORE_COLUMN = 120
};

struct fpcmp_options judge_options(const struct judge *judge, const struct judge_file *file,
                                   const struct judge_tolerance *tolerance)
{
    struct fpcmp_options options = {.ignore = judge_is_text(file) ? judge->ignore : NULL,
                                    .fortran = judge->fortran,
                                    .summarize = true,
                                    .format = file->format,
                                    .type = file->type,
                                    .big_endian = judge->big_endian};
    bool any = false;
    if (tolerance) {
        for (int measure = 0; measure < FPCMP_MEASURES; measure++)
            any = (options.bound[measure] = tolerance->bound[measure]) || any;
        options.scale_by_field = tolerance->scale_by_field;
        options.ignore_whitespace = tolerance->ignore_whitespace && judge_is_text(file);
        options.rules = tolerance->rules;
        options.rule_count = tolerance->rule_count;
    }
    if (!any)
        options.bound[FPCMP_REL] = "0";
    return options;
}

static enum fpcmp_status compare_copies(const struct judge *judge, size_t output,
                                        const char *const folders[2],
                                        const struct fpcmp_options *options,
                                        struct fpcmp_result *result)
{
    const char *name = judge->outputs[output].name;
    struct fpcmp_input actual = {.name = name, .fd = judge_open_output(judge, folders[0], output)};
    struct fpcmp_input trusted = {.name = name, .fd = judge_open_output(judge, folders[1], output)};
    enum fpcmp_status status = fpcmp_compare(&actual, &trusted, options, result);
    close(actual.fd);
    close(trusted.fd);
    return status;
}

enum fpcmp_status judge_survey(const struct judge *judge, const char *folder, size_t output,
                               const struct fpcmp_options *options, struct fpcmp_result *result)
{
    const char *const folders[2] = {folder, folder};
    return compare_copies(judge, output, folders, options, result);
}

static void say_line(int descriptor, const char *name, const struct fpcmp_place *place, char *text)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file)
        return;
    char shown[SHOWN_LINE + 1] = "";
    size_t length = 0;
    uint64_t line = 1, column = 0;
    for (int byte; line <= place->line && length < SHOWN_LINE && (byte = getc(file)) != EOF;) {
        if (byte == '\n')
            line++;
        else if (line == place->line && ++column + SHOWN_BEFORE_COLUMN > place->column)
            shown[length++] = (char)(byte ? byte : '?');
    }
    fclose(file);
    judge_say(text, "  %s: %s%s\n", name, column > length ? "..." : "",
              place->at_end && !length ? "(the output has ended)" : shown);
}

void judge_say_first_difference(const struct judge *judge, size_t output,
                                const char *const folders[2], const char *const names[2],
                                char *text)
{
    const char *name = judge->outputs[output].name;
    struct fpcmp_options bytes = {.ignore = judge->ignore};
    struct fpcmp_result result;
    if (!judge_is_text(&judge->outputs[output]) ||
        compare_copies(judge, output, folders, &bytes, &result) != FPCMP_MISMATCH) {
        judge_say(text, "%s differs\n", name);
        return;
    }
    judge_say(text, "%s, line %llu:\n", name, (unsigned long long)result.first.reference.line);
    say_line(judge_open_output(judge, folders[1], output), names[1], &result.first.reference, text);
    say_line(judge_open_output(judge, folders[0], output), names[0], &result.first.actual, text);
}

void judge_add_figures(struct judge_finding *finding, const struct fpcmp_result *result,
                       enum fpcmp_status status)
{
    /* What could not be read as numbers has moved too. */
    bool unmeasured = status != FPCMP_MATCH && !result->failing;
    finding->errors_unknown |= unmeasured || result->errors_unknown;
    finding->differing += result->differing ? result->differing : unmeasured;
    finding->failing += result->failing + unmeasured;
    for (int measure = 0; measure < FPCMP_MEASURES; measure++)
        if (result->largest[measure].error[measure] > finding->max_error[measure])
            finding->max_error[measure] = result->largest[measure].error[measure];
}

static void doubt_hidden_value(const char *output, const struct fpcmp_difference *hidden,
                               char *doubts)
{
    const struct fpcmp_place *place = &hidden->reference;
    if (*place->element)
        judge_say(doubts, "in %s, %s: ", output, place->element);
    else
        judge_say(doubts, "in %s, line %llu: ", output, (unsigned long long)place->line);
    judge_say(doubts,
              "%s passes for %s with no correct digit, only because another field is large; give "
              "the tolerance `scale: field`, or use --scale field\n",
              hidden->actual.text, place->text);
}

static const struct fpcmp_difference *worst_of(const struct fpcmp_result *result,
                                               enum fpcmp_status status)
{
    if (status != FPCMP_MISMATCH)
        return &result->largest[FPCMP_NORM];
    return result->worst.kind != FPCMP_NO_DIFFERENCE ? &result->worst : &result->first;
}

double judge_bound_share(const double error[FPCMP_MEASURES], const char *const *bound)
{
    double least = -1, value = 0;
    for (int measure = 0; measure < FPCMP_MEASURES; measure++)
        if (bound[measure] && !fpcmp_check_bound(bound[measure], &value) && value > 0 &&
            (least < 0 || error[measure] / value < least))
            least = error[measure] / value;
    return least < 0 ? 0 : least;
}

/* Only the largest error of each measure is known. That settles it under a single bound, and not
 * where values may meet different ones. A negative share stands for unknown. */
static void add_bound_share(struct judge_finding *finding, const struct fpcmp_options *options,
                            const struct fpcmp_result *result)
{
    double errors[FPCMP_MEASURES];
    size_t bounds = options->rule_count;
    for (int measure = 0; measure < FPCMP_MEASURES; measure++) {
        errors[measure] = result->largest[measure].error[measure];
        bounds += options->bound[measure] != NULL;
    }
    double share = judge_bound_share(errors, options->bound);
    if (bounds > 1 || finding->bound_share < 0)
        finding->bound_share = -1;
    else if (share > finding->bound_share)
        finding->bound_share = share;
}

bool judge_add_result(struct judge_finding *finding, const char *output, const char *const names[2],
                      const struct fpcmp_options *options, const struct fpcmp_result *result,
                      bool matches, enum fpcmp_status status)
{
    /* A failing output is shown before a passing one, and otherwise the one that moved most. */
    bool shown =
        matches != (finding->matches != 0)
            ? !matches
            : result->largest[FPCMP_NORM].error[FPCMP_NORM] > finding->max_error[FPCMP_NORM];
    finding->compared += result->compared;
    add_bound_share(finding, options, result);
    judge_add_figures(finding, result, status);
    finding->matches = finding->matches && matches;
    if (!shown && finding->worst[0])
        return true;

    const struct fpcmp_difference *worst = worst_of(result, status);
    finding->worst[0] = '\0';
    if (status == FPCMP_ERROR) {
        judge_say(finding->worst, "%s\n", result->message);
    } else if (worst->kind != FPCMP_NO_DIFFERENCE) {
        char description[JUDGE_TEXT_SIZE];
        fpcmp_describe(worst, names[0], names[1], options, description, sizeof description);
        judge_say(finding->worst, "%s: %s", output, description);
    }
    return finding->worst[0];
}

/* For an output that may differ from the first trial's. */
static void compare_output(const struct judge *judge, struct judge_trial *trial, size_t index)
{
    const struct judge_trial *first = judge->trials;
    const char *output = judge->outputs[index].name;
    bool same_digest = strcmp(trial->outputs[index].digest, first->outputs[index].digest) == 0;
    const char *const folders[2] = {trial->process.folder, first->process.folder};
    const char *const names[2] = {trial->name, first->name};
    struct judge_finding *finding = &trial->finding;

    struct fpcmp_options options = judge_options(
        judge, &judge->outputs[index], trial->exact ? NULL : &trial->outputs[index].tolerance);
    options.padded_numbers = !trial->exact;
    struct fpcmp_result result;
    enum fpcmp_status status = compare_copies(judge, index, folders, &options, &result);
    bool matches = status == FPCMP_MATCH && (same_digest || !trial->exact);
    if (matches && same_digest)
        return;
    if (matches && result.hidden.kind != FPCMP_NO_DIFFERENCE)
        doubt_hidden_value(output, &result.hidden, finding->doubts);
    if (!judge_add_result(finding, output, names, &options, &result, matches, status))
        judge_say_first_difference(judge, index, folders, names, finding->worst);
}

void judge_compare_outputs(const struct judge *judge, struct judge_trial *trial)
{
    const struct judge_trial *first = judge->trials;
    struct judge_finding *finding = &trial->finding;
    finding->comparison_made = finding->matches = true;
    finding->printed_digits = first->finding.printed_digits;
    if (finding->lacks_output) {
        finding->matches = false;
        finding->errors_unknown = finding->differing = finding->failing = 1;
        judge_say(finding->worst, "Unlike under %s, %s\n", first->name, finding->detail);
        return;
    }
    for (size_t i = 0; i < judge->output_count; i++) {
        /* A digest reads an untyped output as text, and so misses some changes to a binary one. */
        if (trial != first && (first->outputs[i].is_binary ||
                               strcmp(trial->outputs[i].digest, first->outputs[i].digest) != 0))
            compare_output(judge, trial, i);
        else
            finding->compared += first->outputs[i].numbers;
    }
}
