/* Which targets a comparison sets against each other. */
#include "report/compare.h"
#include "report/layout.h"

static bool check_target(struct arena *arena, const struct results_file *file, const char *target,
                         struct error *error)
{
    struct words targets = results_target_names(arena, &file->results);
    return words_contain(targets, target) ||
           error_set(error, "%s: no target named %s; it holds: %s", file->path,
                     layout_name(arena, target), layout_list(arena, targets, 20));
}

bool compare_choose_scope(struct arena *arena, const struct results_file *old,
                          const struct results_file *new, struct words targets,
                          struct compare_scope *scope, struct error *error)
{
    struct words old_names = results_target_names(arena, &old->results);
    struct words new_names = results_target_names(arena, &new->results);
    *scope = (struct compare_scope){0};
    if (!old_names.count)
        return error_set(error, "%s: holds no cell, so there is nothing to compare with",
                         old->path);
    if (targets.count > 2)
        return error_set(error, "give --target at most twice: the old one, then the new one");

    if (old == new) {
        targets = targets.count ? targets : old_names;
        if (targets.count != 2)
            return error_set(error,
                             "%s: give a second result file, or two of its targets with --target A "
                             "--target B; it holds: %s",
                             old->path, layout_list(arena, old_names, 20));
    }
    if (targets.count) {
        scope->old_target = targets.items[0];
        scope->new_target = targets.items[targets.count - 1];
        return check_target(arena, old, scope->old_target, error) &&
               check_target(arena, new, scope->new_target, error);
    }
    if (old_names.count == 1 && new_names.count == 1) {
        scope->old_target = old_names.items[0];
        scope->new_target = new_names.items[0];
    }
    return true;
}
