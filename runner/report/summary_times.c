/* --time-tests, in lit's layout. */
#include "report/layout.h"
#include "report/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOWEST_SHOWN = 20,
    BAR_WIDTH = 40,
    MOST_BINS = 64
};

static const char rule[] =
    "--------------------------------------------------------------------------";

struct timed {
    const char *name;
    double seconds;
};

static int slowest_first(const void *left, const void *right)
{
    const struct timed *a = left, *b = right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds ? 1 : -1) : strcmp(b->name, a->name);
}

/* The first round step that gives more than ten bins. */
static double bin_step(double longest)
{
    static const double steps[] = {5, 2, 2.5, 1};
    for (int power = (int)ceil(log10(longest));; power--)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (ceil(longest / (steps[i] * pow(10, power))) > 10)
                return steps[i] * pow(10, power);
}

static void append_centred(struct text *text, const char *word, int width, const char *after)
{
    int spare = width > (int)strlen(word) ? width - (int)strlen(word) : 0;
    int left = spare / 2 + (spare & width & 1);
    text_append(text, "[%*s%s%*s]%s", left, "", word, spare - left, "", after);
}

/* `times` are sorted. */
static void append_histogram(struct text *text, const struct timed *times, size_t count)
{
    double longest = times[0].seconds, step = bin_step(longest);
    size_t bins = (size_t)ceil(longest / step), counts[MOST_BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t bin = (size_t)((double)bins * (times[i].seconds / longest));
        counts[bin < bins ? bin : bins - 1]++;
    }

    int width = (int)ceil(log10(longest)), decimals = width < 3 ? 3 - width : 0;
    width += decimals ? decimals + 1 : 0;
    int digits = (int)ceil(log10((double)count));
    text_append(text, "\nTests Times:\n%s\n", rule);
    append_centred(text, "Range", (width + 1) * 2 + 3, " :: ");
    append_centred(text, "Percentage", BAR_WIDTH, " :: ");
    append_centred(text, "Count", digits * 2 + 1, "\n");
    text_append(text, "%s\n", rule);
    for (size_t bin = bins; bin-- > 0;)
        text_append(text, "[%*.*fs,%*.*fs) :: [%-*.*s] :: [%*zu/%*zu]\n", width, decimals,
                    (double)bin * step, width, decimals, (double)(bin + 1) * step, BAR_WIDTH,
                    (int)(BAR_WIDTH * counts[bin] / count), SUMMARY_RULE SUMMARY_RULE, digits,
                    counts[bin], digits, count);
    text_append(text, "%s\n", rule);
}

void summary_times(struct text *text, const struct results *results)
{
    ARRAY(struct timed) times = {0};
    ARRAY_EACH (cell, results->cells)
        if (cell->elapsed >= 1e-9 && cell->elapsed < 1e9)
            ARRAY_PUSH(text->arena, times, ((struct timed){cell->name, cell->elapsed}));
    if (!times.count)
        return;

    qsort(times.items, times.count, sizeof *times.items, slowest_first);
    text_append(text, "Slowest Tests:\n%s\n", rule);
    for (size_t i = 0; i < times.count && i < SLOWEST_SHOWN; i++)
        text_append(text, "%.2fs: %s\n", times.items[i].seconds,
                    layout_name(text->arena, times.items[i].name));
    append_histogram(text, times.items, times.count);
}
