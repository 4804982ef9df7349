#include "build/replay.h"

#include "base/path.h"
#include "toolchain/flags.h"

#include <string.h>

/* Other flags give other warnings, and none of them says anything about a result. */
static const char STOPS_AT_WARNINGS[] = "-Werror -Werror=* -pedantic-errors -Wl,--fatal-warnings";

/* What a library's link needs of the executable's, where its objects go into that. */
static const char BRINGS_LIBRARIES[] =
    "-l* -L* -pthread -f*openmp* -Wl,--*whole-archive -Wl,--*-group -Wl,--*-state [!-]*";

/* What any program needs that is compiled as the project's sources are. */
static const char SHAPES_EVERY_LINK[] =
    "-m32 -m64 -mx32 -mabi=* -mfloat-abi=* -pthread -f*openmp* -fopenacc -fsanitize=* -no-pie -pie "
    "-static -static-pie -stdlib=* -fuse-ld=* --target=* --sysroot=*";

struct replay {
    const struct recipe_basis *basis;
    struct arena *arena, scratch;
    const struct test *test;
    const struct words *variant_flags;
    struct recipe recipe;
    struct table inputs;    /* a step's address to the input that stands for what it made */
    struct table flag_sets; /* most compiles have the same flags */
    struct table names;     /* of the shared libraries */
};

static bool is_replaced(const struct flag *flag)
{
    return flag_belongs_to_variant(flag) || flag->traits & TRAIT_LTO;
}

static struct words select_flags(struct arena *arena, struct words recorded, bool replaced,
                                 bool others)
{
    struct arena scratch = {0};
    struct words kept = {0};
    struct flag_list flags = flags_parse(&scratch, recorded);
    for (const struct flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        /* A precompiled header holds the flags that it was made with. Its source is named too. */
        if (text_equal(flag->spelling, "-include-pch") && flag + 1 < flags.items + flags.count)
            flag++;
        else if (!flag_matches(STOPS_AT_WARNINGS, flag->spelling) &&
                 (is_replaced(flag) ? replaced : others))
            words_extend(arena, &kept, flag->words);
    }
    arena_free(&scratch);
    return kept;
}

struct words replay_replaced_flags(struct arena *arena, struct words recorded)
{
    return select_flags(arena, recorded, true, false);
}

static struct words compile_flags(const struct recipe_basis *basis, struct arena *arena,
                                  const struct test *test, const struct recorded_step *compile,
                                  bool as_built)
{
    struct words flags = select_flags(arena, compile->flags, as_built, true);
    if (compile->language == LANGUAGE_FORTRAN) {
        /* The build's own module files are only read, for modules that are not linked. */
        flags = flags_for_language(arena, flags, LANGUAGE_FORTRAN);
        words_extend(arena, &flags, WORDS("-I", compile->folder));
    }
    words_extend(arena, &flags, recipe_test_flags(basis, arena, test, compile->language));
    return flags;
}

/* The flag under which __FILE__ reads as it did, although the source's path is now absolute. */
static const char *keep_file_name(struct arena *arena, const struct compiler *compiler,
                                  const struct recorded_step *compile)
{
    enum driver driver = compiler->family->driver;
    bool is_known = (driver == DRIVER_GCC && compiler->major >= 8) ||
                    (driver == DRIVER_CLANG && compiler->major >= 10);
    const char *now = compile->source, *then = compile->source_as_typed;
    size_t now_length = strlen(now), then_length = strlen(then);
    while (now_length && then_length && now[now_length - 1] == then[then_length - 1])
        now_length--, then_length--;
    if (!is_known || compile->language > LANGUAGE_CXX || !now_length || strchr(now, '=') ||
        strchr(then, '='))
        return NULL;
    return text_format(arena, "-fmacro-prefix-map=%.*s=%.*s", (int)now_length, now,
                       (int)then_length, then);
}

static struct unit make_unit(struct replay *replay, const struct recorded_step *compile)
{
    struct arena *arena = replay->arena, scratch = {0};
    const struct compiler *compiler = &replay->basis->toolchain->compilers[compile->language];
    const char *file_name = keep_file_name(&scratch, compiler, compile);
    const char *key = text_format(&scratch, "%d %s\n%s\n%s", compile->language, file_name ?: "",
                                  compile->folder, words_join(&scratch, compile->flags, "\n"));
    struct words *flags = table_get(&replay->flag_sets, key);
    if (!flags) {
        struct words own =
            compile_flags(replay->basis, arena, replay->test, compile, !replay->variant_flags);
        if (file_name)
            words_add(arena, &own, text_copy(arena, file_name));
        struct recipe_basis basis = *replay->basis;
        basis.adds_fma &= replay->variant_flags != NULL;
        flags = ARENA_NEW(&replay->scratch, struct words);
        *flags = recipe_compile_flags(
            &basis, arena, compile->language, own,
            replay->variant_flags ? replay->variant_flags[compile->language] : (struct words){0});
        table_put(&replay->scratch, &replay->flag_sets, key, flags);
    }
    arena_free(&scratch);
    return (struct unit){.compiler = compiler, .source = compile->source, .flags = *flags};
}

static const char *address_of(struct replay *replay, const struct recorded_step *step)
{
    return text_format(&replay->scratch, "%p", (const void *)step);
}

/* The library runs from another folder now, so $ORIGIN is spelt out. */
static const char *fix_origin(struct arena *arena, const char *word, const char *output)
{
    struct words spellings = WORDS("$ORIGIN", "${ORIGIN}");
    struct text fixed = {.arena = arena};
    if (!text_starts_with(word, "-Wl,") || !strstr(word, "ORIGIN"))
        return word;
    while (*word) {
        const char *rest = word;
        ARRAY_EACH (spelling, spellings)
            rest = text_starts_with(word, *spelling) ? word + strlen(*spelling) : rest;
        if (rest == word)
            text_append_bytes(&fixed, rest++, 1);
        else
            text_append(&fixed, "%s", path_folder(arena, output));
        word = rest;
    }
    return text_string(&fixed);
}

static void add_words(struct replay *replay, struct assembly *assembly,
                      const struct recorded_step *link, struct words *words)
{
    struct arena *arena = replay->arena;
    struct words kept = select_flags(arena, *words, false, true);
    ARRAY_EACH (word, kept)
        if (flag_matches("-Wl,-h,* -Wl,-*soname[,=]*", *word))
            assembly->name = path_name(strpbrk(*word + strlen("-Wl,"), ",=") + 1);
        else
            *ARRAY_ADD(arena, assembly->inputs) =
                (struct input){.word = fix_origin(arena, *word, link->output)};
    if (!replay->variant_flags)
        words_extend(arena, &assembly->flags, replay_replaced_flags(arena, *words));
    *words = (struct words){0};
}

static struct assembly make_assembly(struct replay *replay, const struct recorded_step *step)
{
    static const enum assembly_kind kinds[STEP_KINDS] = {
        [STEP_ARCHIVE] = ASSEMBLY_ARCHIVE,
        [STEP_PARTIAL_LINK] = ASSEMBLY_OBJECT,
        [STEP_SHARED_LIBRARY] = ASSEMBLY_SHARED_LIBRARY,
        [STEP_EXECUTABLE] = ASSEMBLY_EXECUTABLE,
    };
    struct arena *arena = replay->arena;
    const struct toolchain *toolchain = replay->basis->toolchain;
    struct assembly assembly = {
        .kind = kinds[step->kind],
        .name = path_name(step->output),
        .linker = step->language == LANGUAGE_C ? toolchain_linker(toolchain)
                                               : &toolchain->compilers[step->language],
    };
    struct words words = {0};
    ARRAY_EACH (argument, step->arguments) {
        if (!argument->path) {
            words_add(arena, &words, argument->word);
            continue;
        }
        add_words(replay, &assembly, step, &words);
        struct input input = {.word = argument->word};
        if (argument->maker)
            input =
                *(struct input *)table_get(&replay->inputs, address_of(replay, argument->maker));
        else if (step->kind == STEP_ARCHIVE)
            input = (struct input){INPUT_MEMBER, step->output,
                                   (size_t)(argument - step->arguments.items)};
        ARRAY_PUSH(arena, assembly.inputs, input);
    }
    add_words(replay, &assembly, step, &words);

    if (step->kind != STEP_SHARED_LIBRARY)
        return assembly;
    if (table_get(&replay->names, assembly.name))
        assembly.name = text_format(arena, "%zu-%s", replay->names.count, assembly.name);
    table_put(&replay->scratch, &replay->names, assembly.name, assembly.name);
    /* Whether the process flushes to zero is left to the executable's link. */
    if (replay->variant_flags)
        assembly.flags =
            flags_without(arena, flags_for_link(arena, replay->variant_flags[step->language]),
                          TRAIT_LINKS_FLUSHING);
    return assembly;
}

/* Its objects go in once, and the libraries that it uses wherever it stood. */
static void add_merged(struct replay *replay, struct assembly *program, struct input input,
                       bool *is_merged)
{
    struct arena *arena = replay->arena;
    const struct assembly *assemblies = replay->recipe.assemblies.items;
    if (input.kind != INPUT_ASSEMBLY || assemblies[input.index].kind != ASSEMBLY_SHARED_LIBRARY) {
        ARRAY_PUSH(arena, program->inputs, input);
        return;
    }
    if (is_merged[input.index])
        return;
    is_merged[input.index] = true;
    const struct assembly *library = &assemblies[input.index];
    if (library->linker->language > program->linker->language)
        program->linker = library->linker;
    if (!replay->variant_flags)
        words_extend(arena, &program->flags,
                     flags_with(arena, library->flags, TRAIT_LINKS_FLUSHING));
    for (size_t i = 0; i < library->inputs.count; i++) {
        struct input inner = library->inputs.items[i];
        const char *before = i ? library->inputs.items[i - 1].word : NULL;
        if (inner.kind != INPUT_WORD ||
            flag_matches(BRINGS_LIBRARIES,
                         before && flags_takes_value(before) ? before : inner.word))
            add_merged(replay, program, inner, is_merged);
    }
}

/* A target that links statically, or that is handed only one file, can load no library. */
static void merge_shared_libraries(struct replay *replay, struct assembly *program)
{
    struct assembly separate = *program;
    bool *is_merged = ARENA_NEW_ARRAY(&replay->scratch, bool, replay->recipe.assemblies.count);
    memset(&program->inputs, 0, sizeof program->inputs);
    ARRAY_EACH (input, separate.inputs)
        add_merged(replay, program, *input, is_merged);
    ARRAY_EACH (assembly, replay->recipe.assemblies)
        if (assembly->kind == ASSEMBLY_SHARED_LIBRARY)
            assembly->kind = ASSEMBLY_MERGED;
}

static void finish_link(struct replay *replay, struct assembly *program)
{
    struct arena *arena = replay->arena;
    const struct test *test = replay->test;
    struct recipe *recipe = &replay->recipe;
    if (words_contain(program->linker->ldflags, "-static") ||
        words_contain(test->ldflags, "-static") ||
        replay->basis->toolchain->target->device.kind == DEVICE_COMMAND)
        merge_shared_libraries(replay, program);

    struct recipe_basis basis = *replay->basis;
    basis.adds_fma = false; /* each object has its own instructions, also under -flto */
    enum language language = program->linker->language;
    recipe->linker = program->linker;
    recipe->link_flags = recipe_program_link_flags(
        &basis, arena, language, recipe_test_flags(&basis, arena, test, language),
        replay->variant_flags ? replay->variant_flags[language] : program->flags);
    words_extend(arena, &recipe->link_flags,
                 flags_resolve_paths(arena, test->ldflags, test->folder));
    program->flags = (struct words){0};
    ARRAY_EACH (input, program->inputs) /* for the probes and the watcher */
        if (input->kind == INPUT_WORD && flag_matches(SHAPES_EVERY_LINK, input->word))
            words_add(arena, &recipe->link_flags, input->word);
}

struct recipe replay_recipe(const struct recipe_basis *basis, struct arena *arena,
                            const struct test *test,
                            const struct words variant_flags[LANGUAGE_COUNT])
{
    struct replay replay = {
        .basis = basis, .arena = arena, .test = test, .variant_flags = variant_flags};
    struct recipe *recipe = &replay.recipe;
    struct recorded_steps parts = test->recorded->steps;
    parts.count--; /* the last is the executable */
    ARRAY_EACH (step, parts) {
        struct input *made = ARENA_NEW(&replay.scratch, struct input);
        if ((*step)->kind == STEP_COMPILE) {
            *made = (struct input){INPUT_UNIT, NULL, recipe->units.count};
            ARRAY_PUSH(arena, recipe->units, make_unit(&replay, *step));
        } else {
            *made = (struct input){INPUT_ASSEMBLY, NULL, recipe->assemblies.count};
            ARRAY_PUSH(arena, recipe->assemblies, make_assembly(&replay, *step));
        }
        table_put(&replay.scratch, &replay.inputs, address_of(&replay, *step), made);
    }
    struct assembly program = make_assembly(&replay, test->recorded->executable);
    finish_link(&replay, &program);
    ARRAY_PUSH(arena, recipe->assemblies, program);
    arena_free(&replay.scratch);
    return replay.recipe;
}
