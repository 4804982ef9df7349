/* What the judge's own files share: reading a run's outputs, and wording a finding. */
#ifndef HARNESS_PROGRAM_JUDGE_FILES_H
#define HARNESS_PROGRAM_JUDGE_FILES_H

#include "judge.h"

/* Appends to a text of JUDGE_TEXT_SIZE bytes, as far as there is room. */
void judge_say(char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each opens a regular file in a run's folder, or returns -1. What the program wrote is a stream or
 * a file; an output is that, or what its filter made of it. */
int judge_open(const char *folder, const char *name);
int judge_open_written(const char *folder, const char *name);
int judge_open_output(const struct judge *judge, const char *folder, size_t output);

/* Each writes JUDGE_PATH_SIZE bytes at most, and returns whether the path fitted. */
bool judge_written_path(char *path, const char *folder, const char *name);
bool judge_filter_path(char *path, const char *folder, size_t output);

/* Whether it is read as lines, so that `ignore` applies. */
bool judge_is_text(const struct judge_file *file);

/* An fpcmp_read_function for the first `left` bytes of a file. */
struct judge_prefix {
    int file;
    uint64_t left;
};
ptrdiff_t judge_read_prefix(void *prefix, void *buffer, size_t size);

/* The digest of a text after `ignore`, with -nan read as nan and CRLF as LF. `blank` says whether
 * only white space was left. */
bool judge_digest_text(const struct judge *judge, const struct fpcmp_input *input,
                       char digest[JUDGE_DIGEST_SIZE], bool *blank);

/* The digest of an output that is no text. An array's is the same in either byte order, and for any
 * NaN. */
bool judge_digest_binary(const struct judge *judge, const struct judge_file *file, int descriptor,
                         char digest[JUDGE_DIGEST_SIZE], bool *blank);

/* The digest of a trial: that of its one output, or else of their digests, one to a line. */
bool judge_digest_outputs(const struct judge *judge, const struct judge_output *outputs,
                          char digest[JUDGE_DIGEST_SIZE]);

/* The options that compare a file under a tolerance, or for equality where that is NULL. */
struct fpcmp_options judge_options(const struct judge *judge, const struct judge_file *file,
                                   const struct judge_tolerance *tolerance);

/* Compares a run's output with itself, which counts its numbers and finds what is malformed. */
enum fpcmp_status judge_survey(const struct judge *judge, const char *folder, size_t output,
                               const struct fpcmp_options *options, struct fpcmp_result *result);

/* Adds the differences and errors of a comparison to a finding. */
void judge_add_figures(struct judge_finding *finding, const struct fpcmp_result *result,
                       enum fpcmp_status status);

/* The same with its count, its match and, if it is the worst so far, its words. `names` are the
 * trial's and the baseline's. Returns false where fpcmp found nothing to put in words. */
bool judge_add_result(struct judge_finding *finding, const char *output, const char *const names[2],
                      const struct fpcmp_options *options, const struct fpcmp_result *result,
                      bool matches, enum fpcmp_status status);

/* Each adds to a trial's `doubts` what a pass would leave unchecked: by the files in its folder, by
 * what the first trial's output holds, and by its tolerance. */
void judge_doubt_files(const struct judge *judge, struct judge_trial *trial);
void judge_doubt_values(const struct judge *judge, struct judge_trial *first);
void judge_doubt_tolerance(const struct judge *judge, struct judge_trial *trial);

/* Fills in a trial's comparison with the first, which may be itself. Both have finished, and
 * judge_doubt_values has counted the first's numbers. */
void judge_compare_outputs(const struct judge *judge, struct judge_trial *trial);

/* Says where two runs' copies of one output first differ. */
void judge_say_first_difference(const struct judge *judge, size_t output,
                                const char *const folders[2], const char *const names[2],
                                char *text);

/* The status that a plain reference_output ends with, or -1. */
int judge_stored_status(const char *path);

/* Fills in `stored` and `stored_detail` for a trial that has finished, and the first trial's
 * figures. A hash is left unused for a trial that may give other bits. */
void judge_compare_stored(const struct judge *judge, struct judge_trial *trial);

/* MD5, as 32 hex digits, of all that `read` yields and then `suffix`. */
bool judge_md5(fpcmp_read_function *read, void *source, const char *suffix, char hex[33]);

#endif
