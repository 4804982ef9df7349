/* The order of the work: how each run ended, its repeats, and the second look at the first. */
#include "judge_files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHOWN_TAIL = 1000,
    SHELL_SIGNAL_BASE = 128,
    LAST_SIGNAL = 31
};

static void discard(const struct judge *judge, struct judge_process *process)
{
    if (process->folder[0])
        judge->machine.remove(judge->machine.context, process->folder);
    process->folder[0] = '\0';
}

/* Reads what watcher.c wrote. A launcher may have started many processes, and each one counts. */
static void read_watch(struct judge_process *process, struct judge_finding *finding)
{
    int descriptor = judge_open(process->folder, JUDGE_WATCH_FILE);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (!file)
        return;
    bool known = true;
    for (char line[64], *rest; fgets(line, sizeof line, file);) {
        if (strncmp(line, "mode ", 5) == 0) {
            process->starts++;
            finding->inherited_mode |= strtoul(line + 5, NULL, 10);
        } else if (strncmp(line, "exit ", 5) == 0) {
            process->exits++;
            known &= strtoul(line + 5, &rest, 10) != 0;
            finding->raised |= strtoul(rest, NULL, 10);
        }
    }
    fclose(file);
    finding->exceptions_known = known && process->exits && process->exits == process->starts;
}

static bool say_tail(const char *folder, const char *stream, char *text)
{
    char tail[SHOWN_TAIL + 1] = "";
    int file = judge_open(folder, stream);
    if (file < 0)
        return false;
    off_t size = lseek(file, 0, SEEK_END), start = size > SHOWN_TAIL ? size - SHOWN_TAIL : 0;
    ssize_t got = pread(file, tail, SHOWN_TAIL, start);
    close(file);
    if (got <= 0)
        return false;
    for (ssize_t i = 0; i < got; i++)
        if (!tail[i])
            tail[i] = '?';
    if (tail[got - 1] == '\n')
        tail[got - 1] = '\0';
    judge_say(text, "\n%s:\n%s%s", stream, start ? "..." : "", tail);
    return true;
}

/* A program that ignores SIGXFSZ goes on, with a file that has stopped at the limit. */
static bool has_full_output(const struct judge *judge, const char *folder)
{
    bool full = false;
    for (size_t i = 0; i < judge->output_count && !full; i++) {
        struct stat status;
        int file = judge_open_written(folder, judge->outputs[i].name);
        if (file < 0)
            continue;
        full = fstat(file, &status) == 0 && (uint64_t)status.st_size >= judge->output_limit;
        close(file);
    }
    return full;
}

static void find_true_stop(const struct judge *judge, struct judge_process *process)
{
    bool is_wrapped = judge->machine.has_wrapper || judge->has_launcher;
    bool exited = process->exits && process->exits == process->starts;
    int signal = process->status - SHELL_SIGNAL_BASE;
    if (process->stop == JUDGE_STOP_EXITED && is_wrapped && !exited && signal > 0 &&
        signal <= LAST_SIGNAL && process->status != judge->exit_status) {
        process->stop = JUDGE_STOP_SIGNALLED;
        process->status = signal;
    }
    if ((process->stop == JUDGE_STOP_SIGNALLED && process->status == SIGXFSZ) ||
        (process->stop != JUDGE_STOP_ABANDONED && has_full_output(judge, process->folder)))
        process->stop = JUDGE_STOP_FLOODED;
}

static enum judge_ending find_ending(const struct judge *judge, const struct judge_process *process,
                                     char *detail)
{
    switch (process->stop) {
    case JUDGE_STOP_EXITED:
        if (judge->exit_status == JUDGE_NONZERO ? process->status != 0
                                                : process->status == judge->exit_status)
            return JUDGE_FINISHED;
        if (judge->exit_status == JUDGE_NONZERO)
            judge_say(detail, "the program exited with status 0, and must not");
        else
            judge_say(detail, "the program exited with status %d, not %d", process->status,
                      judge->exit_status);
        return JUDGE_EXIT_STATUS;
    case JUDGE_STOP_SIGNALLED:
        judge_say(detail, "the program died of signal %d (%s)", process->status,
                  process->status == SIGFPE ? "SIGFPE" : strsignal(process->status));
        return process->status == SIGFPE ? JUDGE_TRAP : JUDGE_CRASH;
    case JUDGE_STOP_TIMED_OUT:
        judge_say(detail, "the program was still running after %g s", judge->timeout);
        return JUDGE_TIMEOUT;
    case JUDGE_STOP_FLOODED:
        judge_say(detail,
                  "the program was stopped at the cap of %llu MiB of output in one stream or file; "
                  "FPREPRO_OUTPUT_LIMIT sets another limit",
                  (unsigned long long)(judge->output_limit >> 20));
        return JUDGE_CRASH;
    case JUDGE_STOP_NOT_STARTED:
        judge_say(detail, "the %s could not be started: %s",
                  judge->has_launcher ? "launcher" : "program", strerror(process->status));
        return JUDGE_CRASH;
    case JUDGE_STOP_ABANDONED:
        break;
    }
    return JUDGE_NOT_RUN;
}

static bool run_filter(const struct judge *judge, const char *folder, size_t output, char *problem)
{
    const struct judge_file *file = &judge->outputs[output];
    struct judge_filtering filtering = {.command = file->filter};
    struct judge_process process = {.stop = JUDGE_STOP_ABANDONED};
    if (judge_written_path(filtering.working, folder, ".") &&
        judge_written_path(filtering.input, folder, file->name) &&
        judge_filter_path(process.folder, folder, output) && mkdir(process.folder, 0777) == 0)
        judge->machine.filter(judge->machine.context, &filtering, &process);
    if (process.stop == JUDGE_STOP_EXITED && process.status == 0)
        return true;

    judge_say(problem, "the filter of %s, `%s`, ", file->name, file->filter[0]);
    if (process.stop == JUDGE_STOP_EXITED)
        judge_say(problem, "exited with status %d", process.status);
    else if (process.stop == JUDGE_STOP_SIGNALLED)
        judge_say(problem, "died of signal %d", process.status);
    else if (process.stop == JUDGE_STOP_NOT_STARTED)
        judge_say(problem,
                  "could not be started: %s; install it where the program runs, or bring it along "
                  "in the test's `data`",
                  strerror(process.status));
    else
        judge_say(problem, "%s",
                  process.stop == JUDGE_STOP_TIMED_OUT ? "ran out of time"
                  : process.stop == JUDGE_STOP_FLOODED ? "printed past FPREPRO_OUTPUT_LIMIT"
                                                       : "did not run");
    say_tail(process.folder, "stderr", problem);
    return false;
}

static bool is_well_formed(const struct judge *judge, const char *folder, size_t output,
                           char *problem)
{
    const struct judge_file *file = &judge->outputs[output];
    struct fpcmp_options options = judge_options(judge, file, NULL);
    struct fpcmp_result result;
    if (file->format == FPCMP_UNTYPED || file->format == FPCMP_TEXT ||
        file->format == FPCMP_BYTES ||
        judge_survey(judge, folder, output, &options, &result) != FPCMP_ERROR)
        return true;
    judge_say(problem, "%s", result.message);
    return false;
}

/* Filters an output, and takes its digest. Where that fails, `problem` says why. */
static bool digest_output(const struct judge *judge, const char *folder, size_t output,
                          char digest[JUDGE_DIGEST_SIZE], bool *blank, char *problem)
{
    const struct judge_file *file = &judge->outputs[output];
    int written = judge_open_written(folder, file->name);
    if (written < 0) {
        judge_say(problem, "the program left no file %s to read", file->name);
        return false;
    }
    close(written);
    if ((file->filter && !run_filter(judge, folder, output, problem)) ||
        !is_well_formed(judge, folder, output, problem))
        return false;

    struct fpcmp_input input = {.name = file->name, .fd = judge_open_output(judge, folder, output)};
    bool hashed = judge_is_text(file) ? judge_digest_text(judge, &input, digest, blank)
                                      : judge_digest_binary(judge, file, input.fd, digest, blank);
    close(input.fd);
    if (!hashed)
        judge_say(problem, "%s cannot be read", file->name);
    else if (*blank && file->filter)
        judge_say(problem, "the filter of %s, `%s`, printed nothing to compare", file->name,
                  file->filter[0]);
    return !problem[0];
}

/* Returns whether there is something to judge in every output. */
static bool take_digests(const struct judge *judge, struct judge_trial *trial)
{
    char *detail = trial->finding.detail;
    bool all_blank = judge->output_count > 0;
    if (!judge->output_count && judge->has_launcher && !trial->process.starts)
        judge_say(detail, "nothing shows that the launcher started the program. It must pass "
                          "on " JUDGE_WATCH_VARIABLE ", and share this machine's files");
    for (size_t i = 0; i < judge->output_count; i++) {
        bool blank = false;
        char problem[JUDGE_TEXT_SIZE] = "";
        if (!digest_output(judge, trial->process.folder, i, trial->outputs[i].digest, &blank,
                           problem) &&
            !detail[0])
            judge_say(detail, "%s", problem);
        all_blank = all_blank && blank;
    }
    /* With a reference_output, printing nothing is itself an answer that is checked. */
    if (all_blank && !judge->stored_path && !detail[0])
        judge_say(detail, "there is nothing to compare in %s%s%s", judge->outputs[0].name,
                  judge->output_count > 1 ? " or the other outputs" : "",
                  judge->ignore ? ", once `ignore` has been applied"
                                : "; `outputs` can name stderr and files");
    return judge_digest_outputs(judge, trial->outputs, trial->finding.digest) && !detail[0];
}

static void say_last_words(const struct judge_process *process, char *detail)
{
    if (process->stop != JUDGE_STOP_FLOODED && process->stop != JUDGE_STOP_ABANDONED &&
        !say_tail(process->folder, "stderr", detail))
        say_tail(process->folder, "stdout", detail);
}

static void run_once(const struct judge *judge, size_t index, struct judge_process *process,
                     struct judge_finding *finding)
{
    judge->machine.run(judge->machine.context, index, process);
    if (process->folder[0]) {
        read_watch(process, finding);
        find_true_stop(judge, process);
    }
    finding->ending = find_ending(judge, process, finding->detail);
    if (finding->ending != JUDGE_FINISHED)
        say_last_words(process, finding->detail);
}

/* Runs a finished trial again. `finding` gets the ending; `variation` what, if anything, moved. */
static double run_again(const struct judge *judge, size_t index, struct judge_finding *finding,
                        char *variation)
{
    const struct judge_trial *trial = &judge->trials[index];
    struct judge_process again = {.stop = JUDGE_STOP_ABANDONED};
    run_once(judge, index, &again, finding);

    bool compare = finding->ending == JUDGE_FINISHED && !judge->may_vary;
    for (size_t i = 0; compare && i < judge->output_count && !variation[0]; i++) {
        const char *const folders[2] = {again.folder, trial->process.folder};
        const char *const names[2] = {"later run", "first run"};
        char digest[JUDGE_DIGEST_SIZE], problem[JUDGE_TEXT_SIZE] = "";
        bool blank = false;
        if (!digest_output(judge, again.folder, i, digest, &blank, problem) ||
            strcmp(digest, trial->outputs[i].digest) != 0)
            judge_say_first_difference(judge, i, folders, names, variation);
    }
    discard(judge, &again);
    return again.seconds;
}

static bool has_outputs(const struct judge_trial *trial)
{
    return trial->finding.ending == JUDGE_FINISHED && !trial->finding.lacks_output;
}

static void repeat(struct judge *judge, size_t index)
{
    struct judge_trial *trial = &judge->trials[index];
    struct judge_finding *finding = &trial->finding;
    while (has_outputs(trial) && trial->runs < (size_t)judge->repeat) {
        char variation[JUDGE_TEXT_SIZE] = "";
        trial->seconds[trial->runs++] = run_again(judge, index, finding, variation);
        if (!variation[0])
            continue;
        finding->ending = JUDGE_CRASH;
        judge_say(finding->detail,
                  "the program is not deterministic: run %lu printed something else. Leave such "
                  "lines out with `ignore`.\n%s",
                  (unsigned long)trial->runs, variation);
        if (index == 0)
            judge_say(judge->variation, "%s", variation);
    }
}

static void capture_outputs(const struct judge *judge, size_t index)
{
    const struct judge_machine *machine = &judge->machine;
    char block[FPK_PIECE_BYTES];
    ssize_t got = 0;
    for (size_t i = 0; i < judge->output_count && got == 0; i++) {
        const char *name = judge->outputs[i].name;
        int file = judge_open_output(judge, judge->trials[index].process.folder, i);
        if (file < 0)
            continue;
        machine->capture(machine->context, index, FPK_PIECE_NAME, name, strlen(name));
        while ((got = read(file, block, sizeof block)) > 0)
            machine->capture(machine->context, index, FPK_PIECE_DATA, block, (size_t)got);
        close(file);
    }
    if (got == 0)
        machine->capture(machine->context, index, FPK_PIECE_END, "", 0);
}

void judge_begin(struct judge *judge)
{
    int stored = judge->stored_path ? judge_stored_status(judge->stored_path) : -1;
    if (judge->exit_status == 0 && stored > 0)
        judge->exit_status = stored;
}

void judge_run(struct judge *judge, size_t index)
{
    struct judge_trial *trial = &judge->trials[index];
    struct judge_finding *finding = &trial->finding;
    trial->began = time(NULL);
    run_once(judge, index, &trial->process, finding);
    trial->ended = time(NULL);

    if (finding->ending == JUDGE_FINISHED) {
        trial->seconds[trial->runs++] = trial->process.seconds;
        if (index == 0 && judge->output_count)
            judge_doubt_files(judge, trial);
        if (!take_digests(judge, trial)) {
            finding->lacks_output = true;
            say_last_words(&trial->process, finding->detail);
        }
    }
    repeat(judge, index);
    if (trial->captures && finding->ending == JUDGE_FINISHED)
        capture_outputs(judge, index);
    if (finding->ending != JUDGE_FINISHED)
        finding->digest[0] = '\0';
    else if (has_outputs(trial) && judge->stored_path)
        judge_compare_stored(judge, trial);

    /* Nobody wants what an endless loop printed. */
    if (finding->ending == JUDGE_NOT_RUN || finding->ending == JUDGE_TIMEOUT ||
        trial->process.stop == JUDGE_STOP_FLOODED)
        discard(judge, &trial->process);
}

static bool differs_from_first(const struct judge_trial *trial)
{
    return trial->finding.comparison_made && !trial->finding.matches;
}

static bool misses_reference(const struct judge *judge, const struct judge_trial *trial)
{
    const struct judge_finding *finding = &trial->finding;
    return finding->stored == JUDGE_STORED_DIFFERS ||
           (judge->reference && finding->digest[0] && (trial == judge->trials || trial->exact) &&
            strcmp(judge->reference, finding->digest) != 0);
}

static bool is_worth_keeping(const struct judge *judge, const struct judge_trial *trial)
{
    return !judge->expects_differences &&
           (!has_outputs(trial) || differs_from_first(trial) || misses_reference(judge, trial));
}

void judge_compare(struct judge *judge, size_t index)
{
    struct judge_trial *trial = &judge->trials[index];
    if (trial->finding.ending == JUDGE_FINISHED && has_outputs(judge->trials)) {
        if (!index)
            judge_doubt_values(judge, trial);
        judge_compare_outputs(judge, trial);
        if (index && !trial->exact && trial->finding.matches)
            judge_doubt_tolerance(judge, trial);
    }
    if (index && !is_worth_keeping(judge, trial))
        discard(judge, &trial->process);
}

/* A clock that counts whole seconds shows only if the second run starts in a later one. */
static void check_determinism(struct judge *judge, bool clock_may_matter)
{
    for (int waits = 0; clock_may_matter && waits < 60 && time(NULL) == judge->trials->ended;
         waits++)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);

    struct judge_finding second = {.ending = JUDGE_NOT_RUN};
    run_again(judge, 0, &second, judge->variation);
    if (second.ending != JUDGE_FINISHED && second.ending != JUDGE_NOT_RUN &&
        second.ending != JUDGE_TIMEOUT)
        judge_say(judge->variation, "in the second run, %s\n", second.detail);
}

void judge_end(struct judge *judge)
{
    struct judge_trial *first = judge->trials;
    bool mismatch = false;
    bool clock_may_matter = judge->check_determinism || misses_reference(judge, first);
    for (size_t i = 1; i < judge->trial_count && !judge->expects_differences; i++) {
        const struct judge_trial *trial = &judge->trials[i];
        if (!differs_from_first(trial))
            continue;
        mismatch = true;
        clock_may_matter =
            clock_may_matter || trial->began != first->ended || trial->ended != first->began;
    }
    if ((mismatch || clock_may_matter) && has_outputs(first) && !judge->may_vary)
        check_determinism(judge, clock_may_matter);
    if (!mismatch && !is_worth_keeping(judge, first))
        discard(judge, &first->process);
}
