#include "build/step.h"

#include "base/file.h"
#include "base/path.h"
#include "toolchain/tool.h"

#include <string.h>
#include <sys/stat.h>

static const char STOPPED[] = "the run was stopped\n";

void step_begin(struct step *step, struct builder *builder, struct arena *arena, const char *kind)
{
    *step = (struct step){.builder = builder, .arena = arena, .key = hash_begin()};
    hash_add_field(&step->key, "fprepro " FPREPRO_VERSION, kind);
}

bool step_fetch(struct step *step)
{
    struct workspace *workspace = step->builder->workspace;
    step->finished_key = hash_end(&step->key);
    if (step->is_common)
        step->turn = cache_enter_memo(step->builder->cache, step->finished_key.hex);
    if (!workspace_stopped(workspace)) {
        if (cache_fetch(step->builder->cache, step->arena, &step->finished_key, &step->product))
            return true;
        step->folder = workspace_new_folder(workspace, &step->scratch);
    }
    if (!step->folder)
        step->log = STOPPED;
    return !step->folder;
}

bool step_run(struct step *step, struct words command, const char *file,
              struct process_result *result)
{
    struct arena *scratch = &step->scratch;
    struct process_result unwanted;
    result = result ? result : &unwanted;
    bool succeeded = tool_run(step->builder->workspace, scratch, command, step->folder, result);
    step->product.seconds += result->seconds;

    struct stat status;
    bool wrote = stat(path_join(scratch, step->folder, file), &status) == 0 && status.st_size > 0;
    if (succeeded && !wrote)
        workspace_check_disk_full(step->builder->workspace, "");
    step->log = NULL;
    if (!succeeded || !wrote)
        step_rewrite_log(step, command, result);
    return !step->log;
}

void step_rewrite_log(struct step *step, struct words command, const struct process_result *result)
{
    bool succeeded = result->ending == PROCESS_EXITED && result->status == 0;
    step->log = text_format(step->arena, "%s%s", tool_log(&step->scratch, command, result),
                            succeeded ? "but it wrote no output file\n" : "");
}

void step_seek(struct step *step, const char *folder, const char *name)
{
    struct arena *scratch = &step->scratch;
    const char *path = path_join(scratch, folder, name);
    /* A relative path is in the step's own folder, which starts empty. */
    if (path[0] != '/' || text_starts_with(path, step->folder))
        return;
    /* A missing folder stands for all that it could hold. */
    for (const char *parent; strrchr(path, '/') != path; path = parent) {
        parent = text_copy_bytes(scratch, path, (size_t)(strrchr(path, '/') - path));
        if (cache_is_folder(step->builder->cache, parent) ||
            cache_file_digest(step->builder->cache, parent)->hex[0])
            break;
    }
    words_add(scratch, &step->product.sought, path);
}

void step_keep(struct step *step, const char *file)
{
    struct artifact artifact = {.path = path_join(&step->scratch, step->folder, file)};
    ARRAY_PUSH(step->arena, step->product.files, artifact);
}

bool step_end(struct step *step, struct artifact *artifact)
{
    if (step->folder) {
        /* After an interrupt, a tool that was asked about the key may not have answered. */
        step->product.inputs_unknown |= workspace_stopped(step->builder->workspace);
        if (!step->log &&
            !cache_store(step->builder->cache, step->arena, &step->finished_key, &step->product))
            step->log = STOPPED;
        file_remove(step->folder);
    }
    if (step->turn)
        cache_leave_memo(step->builder->cache, step->turn);
    if (step->log)
        step->product.inputs = (struct words){0}; /* they are still in the scratch arena */
    arena_free(&step->scratch);
    *artifact = step->log ? (struct artifact){.log = step->log} : step->product.files.items[0];
    return !step->log;
}
