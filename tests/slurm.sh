#!/usr/bin/env bash
# Run the demo through a real Slurm on this machine, and compare its tables with a plain run's.
#
#     sudo tests/slurm.sh [KEY=VALUE ...]      # settings, such as 'demo={participants: 2}'
#
# It needs Debian's slurm-wlm, munge and iproute2. Slurm lives in namespaces of its own: it has no
# network, leaves the machine's configuration alone, and ends with this script.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

demo() { "$root/run" snakemake --snakefile "$root/Snakefile" "${@:2}" --config "results=$1" "${settings[@]}"; }
settings=(study=+demo "$@")

if [[ -z ${SCRATCH_OF_SLURM:-} ]]; then
    export SCRATCH_OF_SLURM=$(mktemp -d)
    cd "$SCRATCH_OF_SLURM"
    # This run also builds the environments and fetches the weights, while there is a network.
    demo plain --cores "$(nproc)"
    unshare --net --mount --pid --fork --mount-proc "$root/tests/slurm.sh" "$@"
    tables=$(cd plain && find . -name '*.tsv' -not -path './work/*' | sort)
    for table in $tables; do cmp "plain/$table" "cluster/$table"; done
    echo "All $(wc -w <<<"$tables") tables are the same through Slurm. Both runs are in $PWD."
    exit
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name on a machine with only 127.0.0.1
mkdir -p state /run/munge
# The srun inside a job reads only Slurm's default configuration file.
for folder in /etc/slurm /etc/munge /run/munge; do mount -t tmpfs -o mode=755 none "$folder"; done
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/state
SlurmctldPidFile=$PWD/state/slurmctld.pid
SlurmdPidFile=$PWD/state/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/jobs.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
MinJobAge=43200
$(slurmd -C | head -1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
mungekey --create
munged --force --log-file "$PWD/munged.log" --seed-file "$PWD/state/seed"
slurmctld
slurmd

# Without an accounting database, the executor has to ask squeue.
demo cluster --workflow-profile slurm --cores "$(nproc)" --slurm-status-command squeue \
    --slurm-no-account --slurm-init-seconds-before-status-checks 2
echo "Slurm completed $(grep -c JobState=COMPLETED jobs.log) jobs."
