/* Which pass: the first with which the symptom appears, when all later ones are off. */
#include "explain/stages.h"

#include "explain/delta.h"
#include "explain/emit.h"
#include "explain/parts.h"

#include <string.h>

/* Those that gcc can do without. Other passes depend on one another, and crash it when off. */
static const char OPTIONAL_PASSES[] =
    "tree-einline ipa-inline ipa-cp tree-ccp* tree-forwprop* tree-ethread tree-esra tree-sra "
    "tree-fre* tree-evrp tree-vrp* tree-dse* tree-cddce* tree-phiopt* tree-tailr* tree-cunroll* "
    "tree-backprop tree-phiprop tree-thread* tree-cdce tree-cselim tree-copyprop* tree-ifcombine "
    "tree-dom* tree-isolate-paths tree-reassoc* tree-sincos tree-powcabs tree-pow tree-recip "
    "tree-lim* tree-pre tree-sink* tree-unswitch tree-sccp tree-lsplit tree-unrolljam "
    "tree-ivcanon tree-ldist tree-linterchange tree-vect tree-pcom tree-slp* tree-ivopts "
    "tree-slsr tree-split-paths tree-widening_mul tree-store-merging rtl-cse[12] rtl-fwprop* "
    "rtl-cprop[123] rtl-ce[123] rtl-loop2_invariant rtl-loop2_unroll rtl-dse[12] rtl-combine "
    "rtl-late_combine* rtl-peephole2 rtl-sched[12]";

static const struct known_pass {
    const char *patterns, *meaning, *remedy;
} known_passes[] = {
    {"slp[0-9]", "the SLP vectoriser", "-fno-tree-slp-vectorize"},
    {"vect", "the loop vectoriser", "-fno-tree-loop-vectorize"},
    {"widening_mul", "which forms fused multiply-adds", NULL},
    {"reassoc* ReassociatePass*", "which reorders sums and products", NULL},
    {"forwprop* InstCombinePass instcombine", "which simplifies expressions", NULL},
    {"ccp* *SCCPPass *sccp", "constant propagation", NULL},
    {"einline inline InlinerPass", "the inliner", "-fno-inline"},
    {"recip", "which shares reciprocals", NULL},
    {"SLPVectorizerPass slp-vectorizer", "the SLP vectoriser", "-fno-slp-vectorize"},
    {"LoopVectorizePass loop-vectorize*", "the loop vectoriser", "-fno-vectorize"},
    {"LoopUnrollPass LoopFullUnrollPass loop-unroll*", "the loop unroller", "-fno-unroll-loops"},
    {"*Instruction?Selection *-isel", "which chooses the machine's instructions", NULL},
};

struct pass_search {
    struct inquiry *inquiry;
    size_t unit;
    struct setting base;
    struct words names;
    struct words switches; /* gcc's: each turns a pass off */
};

static struct outcome try_with(struct pass_search *search, struct words flags)
{
    struct setting setting = setting_copy(search->inquiry->arena, search->base);
    struct unit *unit = &setting.recipe.units.items[search->unit];
    *unit = unit_with(search->inquiry->arena, *unit, flags);
    return inquiry_try(search->inquiry, setting);
}

static struct words flags_for(struct pass_search *search, size_t enabled)
{
    struct arena *arena = search->inquiry->arena;
    if (!search->switches.count)
        return words_copy(arena,
                          WORDS("-mllvm", text_format(arena, "-opt-bisect-limit=%zu", enabled)));
    struct words flags = {0};
    for (size_t i = enabled; i < search->switches.count; i++) {
        words_add(arena, &flags, search->switches.items[i]);
        /* It leaves calls behind that only the vectoriser can resolve. */
        if (text_equal(search->names.items[i], "vect"))
            words_add(arena, &flags, "-fdisable-tree-ifcvt");
    }
    return flags;
}

static bool shows(void *context, const bool *chosen)
{
    struct pass_search *search = context;
    size_t enabled = 0;
    while (enabled < search->names.count && chosen[enabled])
        enabled++;
    return try_with(search, flags_for(search, enabled)).shows;
}

static void list_gcc_passes(struct pass_search *search, const struct unit *unit)
{
    struct arena *arena = search->inquiry->arena;
    const char *cursor = emit_messages(search->inquiry, unit, WORDS("-fdump-passes"));
    for (const char *line; cursor && (line = text_next_line(arena, &cursor));) {
        line += strspn(line, " ");
        const char *name = text_copy_bytes(arena, line, strcspn(line, " :"));
        if (!text_ends_with(line, " ON") || !parts_match(OPTIONAL_PASSES, name))
            continue;
        words_add(arena, &search->names, strchr(name, '-') + 1);
        words_add(arena, &search->switches, text_format(arena, "-fdisable-%s", name));
    }
}

/* "BISECT: running pass (12) InstCombinePass on clamp" */
static void list_llvm_passes(struct pass_search *search, const struct unit *unit)
{
    struct arena *arena = search->inquiry->arena;
    const char *cursor =
        emit_messages(search->inquiry, unit, WORDS("-mllvm", "-opt-bisect-limit=2000000000"));
    for (const char *line; cursor && (line = text_next_line(arena, &cursor));) {
        const char *name = strstr(line, ") "), *end = name ? strstr(name, " on ") : NULL;
        if (text_starts_with(line, "BISECT: running pass") && end)
            words_add(arena, &search->names,
                      text_copy_bytes(arena, name + 2, (size_t)(end - name - 2)));
    }
}

static bool dumps_differ(struct pass_search *search, const char *dump)
{
    struct inquiry *inquiry = search->inquiry;
    const char *good =
        emit_messages(inquiry, &inquiry->good.recipe.units.items[search->unit], WORDS(dump));
    const char *bad =
        emit_messages(inquiry, &inquiry->bad.recipe.units.items[search->unit], WORDS(dump));
    return good && bad && !text_equal(good, bad);
}

/* For a symptom that is there with every optional pass off. */
static void blame_fixed_stage(struct pass_search *search, bool is_gcc)
{
    struct inquiry *inquiry = search->inquiry;
    struct explanation *explanation = &inquiry->explanation;
    if (inquiry->good_is_strict ? try_with(search, WORDS("-O0")).shows
        : is_gcc                ? dumps_differ(search, "-fdump-tree-gimple=stderr")
                                : search->names.count > 0) {
        explanation->pass = "front end";
        inquiry_remark(inquiry, "Pass", "The front end: it is there before any optimisation.");
    } else if (is_gcc && words_contain(explanation->flags, "-fcx-limited-range") &&
               dumps_differ(search, "-fdump-tree-cplxlower1=stderr")) {
        explanation->pass = "cplxlower1";
        inquiry_remark(inquiry, "Pass", "cplxlower1, which spells out complex arithmetic.");
    }
}

static void record(struct pass_search *search, size_t index)
{
    struct inquiry *inquiry = search->inquiry;
    const char *name = inquiry->explanation.pass = search->names.items[index];
    const struct known_pass *known = NULL;
    for (size_t i = 0; i < COUNT_OF(known_passes) && !known; i++)
        known = parts_match(known_passes[i].patterns, name) ? &known_passes[i] : NULL;
    inquiry_remark(inquiry, "Pass", "%s%s%s%s.", name, known ? ", " : "",
                   known ? known->meaning : "",
                   search->switches.count
                       ? ""
                       : text_format(inquiry->arena, " (-mllvm -opt-bisect-limit=%zu)", index + 1));

    /* For a permitted change, a lost optimisation would be a poor cure. */
    struct words *remedies = &inquiry->last_remedies[inquiry_compiler(inquiry)->language];
    if (inquiry->explanation.verdict != FINDING_SUSPECT)
        return;
    if (known && known->remedy)
        words_add(inquiry->arena, remedies, known->remedy);
    if (search->switches.count && !text_equal(name, "vect"))
        words_add(inquiry->arena, remedies, search->switches.items[index]);
    /* A later pass may repeat what this one did, to what a vectoriser left. */
    words_extend(inquiry->arena, remedies,
                 search->switches.count
                     ? WORDS("-fno-tree-slp-vectorize", "-fno-tree-loop-vectorize")
                     : WORDS("-fno-slp-vectorize", "-fno-vectorize"));
}

void stage_pass(struct inquiry *inquiry)
{
    struct pass_search search = {
        inquiry, inquiry->units.items[0], inquiry_narrowed(inquiry), {0}, {0}};
    struct unit *unit = &search.base.recipe.units.items[search.unit];
    if (words_find_prefix(unit->flags, "-flto"))
        return; /* the passes that matter run in the link */
    if (unit_driver(unit) == DRIVER_GCC)
        list_gcc_passes(&search, unit);
    else if (unit_driver(unit) == DRIVER_CLANG || unit_driver(unit) == DRIVER_FLANG)
        list_llvm_passes(&search, unit);
    else
        return;

    size_t count = search.names.count;
    size_t enough = delta_shortest_prefix(inquiry->arena, count, shows, &search);
    if (enough == 0) {
        blame_fixed_stage(&search, unit_driver(unit) == DRIVER_GCC);
    } else if (try_with(&search, flags_for(&search, enough)).shows &&
               try_with(&search, flags_for(&search, enough - 1)).is_clean) {
        record(&search, enough - 1);
    }
}
