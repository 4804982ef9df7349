#include "execute/kernel/member.h"

/* The harness keeps a baseline's outputs for the cells that follow it, so that one goes first. */
struct members members_enrol(struct arena *arena, struct experiment *experiment)
{
    struct member *all = ARENA_NEW_ARRAY(arena, struct member, experiment->trials.count);
    size_t count = 1;
    ARRAY_EACH (trial, experiment->trials) {
        struct member *member = trial == experiment_baseline(experiment) ? all : &all[count++];
        *member = (struct member){experiment, trial, .baseline = all, .state = MEMBER_RETIRED};
    }

    struct members running = {0};
    for (size_t i = 0; i < experiment->trials.count; i++) {
        if (trial_is_to_run(all[i].trial)) {
            all[i].state = MEMBER_CLEAR;
            all[i].trial->observation.ending = ENDING_NOT_RUN;
            ARRAY_PUSH(arena, running, &all[i]);
        }
    }
    return running;
}

bool member_is_settled(const struct member *member)
{
    return member->state == MEMBER_RETIRED || member->trial->observation.ending != ENDING_NOT_RUN;
}

void member_settle(struct member *member, struct observation observation)
{
    if (!member_is_settled(member)) {
        if (observation.detail)
            observation.detail = text_copy(member->experiment->arena, observation.detail);
        member->trial->observation = observation;
    }
    if (observation.ending != ENDING_FINISHED)
        member->state = MEMBER_RETIRED;
}

void members_settle(struct members members, enum ending ending, const char *detail)
{
    ARRAY_EACH (member, members)
        if (!member_is_settled(*member))
            member_settle(*member, (struct observation){.ending = ending, .detail = detail});
}

bool members_include(struct members members, const struct member *member)
{
    ARRAY_EACH (other, members)
        if (*other == member)
            return true;
    return false;
}

struct members members_with_baselines(struct arena *arena, struct members members)
{
    struct members all = {0};
    const struct member *led_by = NULL;
    ARRAY_EACH (member, members) {
        struct member *baseline = (*member)->baseline;
        if (member_is_settled(*member))
            continue;
        if (baseline != led_by && baseline != *member && baseline->state != MEMBER_RETIRED)
            ARRAY_PUSH(arena, all, baseline);
        led_by = baseline;
        ARRAY_PUSH(arena, all, *member);
    }
    return all;
}
