# shellcheck shell=bash disable=SC2154
# The scripts of jobs/, on CPUs, under a one-node SLURM. Sourced by `run`.

export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=first
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
ReturnToService=2
NodeName=first CPUs=4
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munged.log &
eventually 10 test -S munge.socket
slurmctld -D &>slurmctld.log &
slurmd -D &>slurmd.log &

# says TEXT COMMAND...
says() {
    [[ $("${@:2}") == *"$1"* ]]
}

is_in_state() {
    says "JobState=$2" scontrol show job "$1"
}

# submit NAME ARGUMENT...: prints the job's number.
submit() {
    sbatch --parsable --nodes=1 --cpus-per-task=1 --output="$1.out" "${@:2}"
}

submit_cpu() {
    submit "$1" --ntasks-per-node=2 "${@:2}" "$root/jobs/cpu.sbatch" batch.h5 -o "$1.h5" "${slowly[@]}"
}

eventually 30 says idle sinfo

# SLURM itself sends the warning, 55 s before a limit of one minute and up to a minute early.
"$GLCNET" generate transport --count 12000 -o long.h5 >/dev/null
job=$(submit warned --ntasks-per-node=2 --time=1 --signal=USR1@55 "$root/jobs/cpu.sbatch" long.h5 \
    -o warned.h5 "${slowly[@]}" --keep-x none)
eventually 60 says Restarts=1 scontrol show job "$job"
scancel "$job"
expect "the warning before the time limit saves the work and requeues" saves_more_than 0 warned.h5

job=$(submit_cpu cpu)
eventually 60 saves_more_than 0 cpu.h5
scancel --signal=USR1 "$job"
eventually 30 says Restarts=1 scontrol show job "$job"
expect "a signal stops the ranks, and the job requeues itself" grep "stopped; .* are saved" cpu.out
eventually 120 saves_more_than "$(saved cpu.h5)" cpu.h5
scontrol requeue "$job" # as pre-emption does
eventually 180 is_in_state "$job" COMPLETED
expect "the job outlives pre-emption too" says Restarts=2 scontrol show job "$job"
expect "it carried on from its saved work" grep "resumed" cpu.out
expect "every instance is proven" "$GLCNET" check cpu.h5 batch.h5

job=$(submit_cpu cancelled)
eventually 60 saves_more_than 0 cancelled.h5
scancel "$job"
eventually 60 is_in_state "$job" CANCELLED
expect "a cancelled job is not requeued" says Restarts=0 scontrol show job "$job"

job=$(submit_cpu killed)
eventually 60 saves_more_than 0 killed.h5
kill -KILL "$(scontrol listpids "$job.0" | awk '$5 == 1 { print $1 }')"
eventually 60 is_in_state "$job" FAILED
expect "a rank that is killed ends the job, and saved work stays" saves_more_than 0 killed.h5

mkdir "some models"
for name in a b c; do cp "$root/examples/production.mps" "some models/$name.mps"; done
printf '%s\r\n' batch.h5 'some models/*.mps' >list
job=$(submit array-%a --array=1-2 "$root/jobs/array.sbatch" list parts "${slowly[@]}")
eventually 60 saves_more_than 0 parts/1.h5
scancel --signal=USR1 "${job}_1"
eventually 180 test -f parts/1.h5
expect "an array's task requeues itself" eventually 10 grep resumed array-1.out
expect "its batch is proven" "$GLCNET" check parts/1.h5 batch.h5
expect "so are another task's models" "$GLCNET" check parts/2.h5 "some models"/*.mps

# Training, on CPUs. The same two ranks, never stopped, give the weights to expect.
"$GLCNET" generate dense 40/10/10 --count 200 -o history.h5 >/dev/null
training=(history.h5 --device cpu --threads 1 --rounds 12 --steps 4000 --save-every 0.1)
job=$(submit train --ntasks-per-node=2 --gpus-per-node=0 "$root/jobs/train.sbatch" "${training[@]}" \
    -o resumed.h5)
eventually 60 test -f resumed.h5.checkpoint
scancel --signal=USR1 "$job"
eventually 180 is_in_state "$job" COMPLETED
expect "training stops on a signal, and requeues itself" grep "stopped; .* steps are saved" train.out
srun --ntasks=2 --mpi=pmix "$GLCNET" train "${training[@]}" -o whole.h5 &>whole.out
expect "it ends with the weights of a run that was never stopped" h5diff resumed.h5 whole.h5 network

refusal=$(srun --ntasks=2 --mpi=none "$GLCNET" solve batch.h5 2>&1) || true
expect "srun without MPI is refused once" test "$(grep -c -e --mpi=pmix <<<"$refusal")" = 1
scontrol shutdown
