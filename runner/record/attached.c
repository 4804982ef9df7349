#include "record/attached.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 126
};

int attached_run(struct arena *arena, const char *program, struct words arguments)
{
    arguments = words_copy(arena, arguments);
    words_add(arena, &arguments, NULL);

    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t signals, old;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &old);

    pid_t id = fork();
    if (id == 0) {
        signal(SIGPIPE, SIG_DFL);
        signal(SIGXFSZ, SIG_DFL);
        sigprocmask(SIG_SETMASK, &old, NULL);
        execvp(program, (char **)arguments.items);
    }
    if (id <= 0)
        perror(program);
    if (id == 0)
        _exit(CANNOT_RUN);

    int status = CANNOT_RUN << 8; /* as if it had exited so */
    while (id > 0 && waitpid(id, &status, WNOHANG) == 0) {
        siginfo_t sent;
        /* The terminal's own signals have reached the whole group. */
        if (sigwaitinfo(&signals, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code == SI_USER)
            kill(id, sent.si_signo);
    }
    sigprocmask(SIG_SETMASK, &old, NULL);
    return status;
}

int attached_exit_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
