#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* The runner's only mutable globals: a signal handler has no other way out. */
static atomic_bool requested;
static int wake_pipe[2] = {-1, -1};

static void note_interrupt(int number)
{
    int saved = errno;
    char byte = (char)number;
    requested = true;
    ssize_t ignored = write(wake_pipe[1], &byte, 1);
    (void)ignored;
    errno = saved;
}

void interrupt_install(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    if (pipe2(wake_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return;

    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    if (!under_nohup)
        sigaction(SIGHUP, &action, NULL);
}

bool interrupt_requested(void)
{
    return requested;
}

int interrupt_descriptor(void)
{
    return wake_pipe[0];
}
