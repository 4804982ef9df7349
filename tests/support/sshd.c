#include "support/sshd.h"

#include "base/file.h"
#include "base/path.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    UNPRIVILEGED_ID = 65534,
    STARTING_POLLS = 1000
};

static const char *find_server(void)
{
    const char *places[] = {getenv("FPREPRO_TEST_SSHD"), SOURCE_DIR "/build/sshd/usr/sbin/sshd",
                            "/usr/sbin/sshd"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i] && file_exists(places[i]))
            return places[i];
    return NULL;
}

static int find_free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    bool found = bind(probe, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(probe, (struct sockaddr *)&address, &size) == 0;
    close(probe);
    return found ? ntohs(address.sin_port) : 0;
}

static void write_settings(struct sshd *sshd, unsigned id)
{
    struct sandbox *files = sshd->files;
    struct arena *arena = &files->arena;
    const char *folder = files->folder;
    int port = find_free_port();
    sandbox_write(files, "passwd",
                  text_format(arena, "pi:*:%u:%u::%s:/bin/sh\n", id, id, sshd->home));
    sandbox_write(files, "group", text_format(arena, "pi:*:%u:\n", id));
    sandbox_write(files, "banner", "Welcome to the board.\n");
    sandbox_write(files, "log", "");
    sandbox_write(files, "sshd_config",
                  text_format(arena,
                              "ListenAddress 127.0.0.1:%d\nHostKey %s/host_key\n"
                              "AuthorizedKeysFile %s/key.pub\nBanner %s/banner\nPidFile none\n"
                              "PasswordAuthentication no\nKbdInteractiveAuthentication no\n"
                              "StrictModes no\nUsePAM no\nLogLevel VERBOSE\n",
                              port, folder, folder, folder));
    sandbox_write(files, "ssh_config",
                  text_format(arena,
                              "Host *\nHostName 127.0.0.1\nPort %d\nUser pi\nIdentityFile %s/key\n"
                              "IdentitiesOnly yes\nIdentityAgent none\nHostKeyAlias board\n"
                              "UserKnownHostsFile %s/known_hosts\n"
                              "KexAlgorithms curve25519-sha256\n",
                              port, folder, folder));
}

static _Noreturn void give_up(struct sshd *sshd, const char *cause)
{
    fprintf(stderr, "sshd did not start: %s\n", cause);
    sshd_stop(sshd);
    exit(2);
}

/* As root, sshd wants a system user and a folder in /run. So it runs as an ordinary user, and
 * nss_wrapper gives that one a name, a shell and a home. */
static void launch(struct sshd *sshd, const char *server)
{
    struct sandbox *files = sshd->files;
    struct arena *arena = &files->arena;
    bool is_root = getuid() == 0;
    unsigned id = is_root ? UNPRIVILEGED_ID : getuid();
    write_settings(sshd, id);
    if (sandbox_run(files,
                    "mkdir home && cp %s sshd && ssh-keygen -q -t ed25519 -N '' -f key && "
                    "ssh-keygen -q -t ed25519 -N '' -f host_key && "
                    "echo board $(cat host_key.pub) >known_hosts && chmod -R a+rX . && "
                    "chmod 600 key host_key && chown %u home host_key log",
                    words_quote(arena, server), id) != 0)
        give_up(sshd, files->output);

    struct process process = {.folder = files->folder};
    if (is_root)
        words_extend(arena, &process.command,
                     WORDS("setpriv", text_format(arena, "--reuid=%u", id),
                           text_format(arena, "--regid=%u", id), "--clear-groups", "--pdeathsig",
                           "KILL"));
    words_extend(arena, &process.command,
                 WORDS("env", "LD_PRELOAD=libnss_wrapper.so",
                       text_format(arena, "NSS_WRAPPER_PASSWD=%s/passwd", files->folder),
                       text_format(arena, "NSS_WRAPPER_GROUP=%s/group", files->folder),
                       sandbox_path(files, "sshd"), "-D", "-f", sandbox_path(files, "sshd_config"),
                       "-E", sandbox_path(files, "log")));
    if (!process_start(&process, &sshd->server))
        give_up(sshd, process.command.items[0]);
    for (int polls = 0; !sshd_count_in_log(sshd, "Server listening"); polls++) {
        if (polls == STARTING_POLLS || process_has_ended(&sshd->server))
            give_up(sshd, sandbox_read(files, "log"));
        usleep(10000);
    }
}

bool sshd_start(struct sshd *sshd)
{
    *sshd = (struct sshd){.files = sandbox_open()};
    struct sandbox *files = sshd->files;
    const char *server = find_server();
    sandbox_run(files, "LD_PRELOAD=libnss_wrapper.so /bin/true");
    if (!server || *files->output || !sandbox_has_program(files, "ssh-keygen")) {
        printf("this needs sshd, openssh-client and libnss-wrapper: run `./dev setup test`\n");
        return false;
    }
    sshd->home = sandbox_path(files, "home");
    sshd->client = text_format(&files->arena, "ssh -F %s/ssh_config", files->folder);
    sshd->options =
        text_format(&files->arena, "--remote-host board --remote-client '%s'", sshd->client);
    launch(sshd, server);
    return true;
}

static const char *read_proc(struct arena *arena, long id, const char *name)
{
    struct text text = {.arena = arena};
    struct error error;
    file_read(text_format(arena, "/proc/%ld/task/%ld/%s", id, id, name), 65536, &text, &error);
    return text_string(&text);
}

/* Parents go first, so that none sees its child die. */
static void signal_tree(struct arena *arena, long id, int signal, bool spare, bool only_sshd)
{
    const char *children = read_proc(arena, id, "children");
    if (only_sshd && !text_equal(read_proc(arena, id, "comm"), "sshd\n"))
        return;
    if (!spare)
        kill((pid_t)id, signal);
    char *rest = NULL;
    for (long child; (child = strtol(children, &rest, 10)) > 0; children = rest)
        signal_tree(arena, child, signal, false, only_sshd);
}

void sshd_signal_connections(struct sshd *sshd, int signal)
{
    signal_tree(&sshd->files->arena, sshd->server.id, signal, true, true);
}

void sshd_signal_all(struct sshd *sshd, int signal)
{
    signal_tree(&sshd->files->arena, sshd->server.id, signal, false, false);
}

void sshd_stop(struct sshd *sshd)
{
    if (sshd->server.id > 0) {
        sshd_signal_all(sshd, SIGKILL);
        process_stop(&sshd->server);
    }
    if (sshd->files)
        sandbox_close(sshd->files);
    *sshd = (struct sshd){0};
}

size_t sshd_count_in_log(struct sshd *sshd, const char *phrase)
{
    size_t count = 0;
    for (const char *at = sandbox_read(sshd->files, "log"); (at = strstr(at, phrase)); at++)
        count++;
    return count;
}
