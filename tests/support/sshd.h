/*
 * A real sshd on the loopback address, with throw-away keys and a made-up user whose home is empty.
 * It starts no system service and changes nothing outside its own folder.
 */
#ifndef SUPPORT_SSHD_H
#define SUPPORT_SSHD_H

#include "base/process.h"
#include "support/sandbox.h"

struct sshd {
    struct sandbox *files;
    struct child server;
    const char *home;    /* of the board's user */
    const char *client;  /* an ssh command that knows the server as `board` */
    const char *options; /* --remote-host and --remote-client, for a shell command */
};

/* Returns false, after printing what is missing, where it cannot run. Ends the program where it
 * should and does not. */
bool sshd_start(struct sshd *sshd);

/* Kills the server and all that it started. Accepts one that did not start. */
void sshd_stop(struct sshd *sshd);

/* Sends a signal to the server's processes for its connections, and to none of the user's. */
void sshd_signal_connections(struct sshd *sshd, int signal);

/* Sends a signal to the server and every descendant, as when a board loses power or freezes. */
void sshd_signal_all(struct sshd *sshd, int signal);

/* How often the server's log has said `phrase`: "Accepted publickey", "Starting session". */
size_t sshd_count_in_log(struct sshd *sshd, const char *phrase);

#endif
