#include "toolchain/macros.h"

#include "base/file.h"
#include "base/path.h"
#include "toolchain/tool.h"

#include <stdlib.h>
#include <string.h>

#define MARK "fprepro_macro_"

/* Not every compiler has -dM, but all can preprocess a file that mentions the macros. */
static const char *make_question(struct arena *arena, struct words names)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < names.count; i++)
        text_append(&text, "#ifdef %s\n" MARK "%zu = %s\n#endif\n", names.items[i], i,
                    names.items[i]);
    text_append(&text, MARK "end = 1\n");
    return text.bytes;
}

static void read_answers(struct arena *arena, const char *output, struct words names,
                         struct table *macros)
{
    for (const char *at = output; (at = strstr(at, MARK));) {
        char *end;
        at += strlen(MARK);
        size_t index = strtoul(at, &end, 10);
        const char *value = end + strspn(end, " =");
        if (end > at && index < names.count)
            table_put(arena, macros, names.items[index],
                      text_copy_bytes(arena, value, strcspn(value, " \r\n")));
    }
}

bool macros_query(struct workspace *workspace, struct words command, enum language language,
                  struct words names, struct table *macros, struct error *error)
{
    /* For a .cu file nvcc would read all of CUDA's headers. */
    static const char *const files[LANGUAGE_COUNT] = {"macros.c", "macros.cpp", "macros.F90",
                                                      "macros.cpp"};
    struct arena *arena = workspace->arena;
    const char *folder = workspace_new_folder(workspace, arena);
    if (!folder)
        return error_set(error, "%s", workspace->failure.message);
    const char *question = make_question(arena, names);
    if (!file_write(path_join(arena, folder, files[language]), question, strlen(question), error))
        return workspace_fail(workspace, error);

    command = words_copy(arena, command);
    words_extend(arena, &command, WORDS("-E", files[language]));
    struct process_result result;
    bool ran = tool_run(workspace, arena, command, folder, &result);
    file_remove(folder);
    if (!ran || !strstr(text_string(&result.output), MARK "end"))
        return error_set(error, "it cannot preprocess a file:\n%s",
                         tool_log(arena, command, &result));

    *macros = (struct table){0};
    read_answers(arena, text_string(&result.output), names, macros);
    return true;
}
