#!/usr/bin/env bash
# with_slurm.sh COMMAND...: runs it, as root, beside a Slurm cluster of two nodes, n1 and n2.
#
# The daemons listen on the loopback of a network namespace of their own, keep their files in a
# folder of their own, and end with the command.
set -eu

if [[ ${1:-} != --inside ]]; then
    exec unshare --net "$0" --inside "$@"
fi
shift

PATH=$PATH:/usr/sbin
cluster=$(mktemp -d)
daemons=()
stop() {
    local status=$?
    ((status == 0)) || tail -n 5 "$cluster"/*.log >&2
    scancel --signal=KILL --full --user=root 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$cluster"
}
trap stop EXIT

ip link set lo up
# With only 127.0.0.1, the resolver says that there is no IPv4.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF=$cluster/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$cluster/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$cluster/state
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdSpoolDir=$cluster/spool-%n
SlurmdPidFile=$cluster/%n.pid
NodeName=n1 NodeHostname=n1 NodeAddr=127.0.0.1 Port=6821 CPUs=1
NodeName=n2 NodeHostname=n2 NodeAddr=127.0.0.1 Port=6822 CPUs=1
PartitionName=all Nodes=n1,n2 Default=YES State=UP
END

start() {
    "${@:2}" >"$cluster/$1.log" 2>&1 &
    daemons+=($!)
}

await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    echo "with_slurm.sh: gave up waiting for: $*" >&2
    return 1
}

nodes_are_idle() {
    [[ $(sinfo --noheader --format='%t %D' 2>/dev/null) == 'idle 2' ]]
}

chmod 755 "$cluster"
mungekey --create --keyfile="$cluster/munge.key"
start munge munged --foreground --force --key-file="$cluster/munge.key" \
    --socket="$cluster/munge.socket" --pid-file="$cluster/munge.pid" --seed-file="$cluster/seed"
await test -S "$cluster/munge.socket"
start slurmctld slurmctld -D
start n1 slurmd -D -N n1
start n2 slurmd -D -N n2
await nodes_are_idle

"$@"
