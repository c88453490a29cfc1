# shellcheck shell=bash disable=SC2016,SC2034
# What every test's shell knows. All but the last part works on real Slurm too.

# await 'COMMAND': waits until it succeeds.
await() { until eval "$1" &>/dev/null; do sleep 0.05; done; }

# state ID: the job's state in the accounts.
state() { sacct -nXP -j "$1" -o State; }

# running ID: waits until the job, or every task of the array, runs.
running() { await "[[ \$(squeue -h -j $1 -o %T | sort -u) == RUNNING ]]"; }

# waiting ID REASON: waits until the job is pending for that reason.
waiting() { await "squeue -h -t PD -j $1 -o %r | grep -qF -- '$2'"; }

# ended IDS: waits until they have left the queue.
ended() { await "[[ -z \$(squeue -h -j $1) ]]"; }

# accounted IDS: waits until they have ended, and sacct says so of every step. Slurm may record a short job's end
# seconds before its start, and shows no partition until then.
accounted() {
  ended "$1"
  await "sacct -nP -j $1 -o JobID,State,Partition | awk '/PENDING|RUNNING|^[^.]*[|]\$/ { open = 1 } END { exit open || !NR }'"
}

# cancel ID...: cancels them and waits until they have left the queue.
cancel() {
  scancel -Q "$@"
  ended "$(IFS=,; echo "$*")"
}

# job SBATCH_ARGUMENTS: runs a batch job to its end and prints its output (an array's, task by task). Sets $id.
job() {
  id=$(sbatch --parsable --output='job-%A.%4a.out' "$@") || return
  ended "$id"
  cat job-"$id".*.out
}

# A script for --wrap that runs until the file "go" exists.
hold='echo $$ >pid.$SLURM_JOB_ID; until [ -e go ]; do sleep 0.05; done'

# ours SQUEUE_OPTIONS: squeue without a heading, for the jobs that were submitted from this test's folders.
ours() {
  local ids
  ids=$(squeue -ah -o '%F %Z' | awk -v lab="${HOME%/*}/" 'index($2, lab) == 1 { print $1 }' | sort -u | paste -sd,)
  [[ -z $ids ]] || squeue -ah -j "$ids" "$@"
}

# at_login LINES: the lines set up the shell that berth submits from, which over ssh is the one on the far side.
at_login() { if [[ ${FAR-} ]]; then printf '%s\n' "$1" >>"$FAR/.profile"; else eval "$1"; fi; }

# Over ssh the test can reach Slurm directly, and the programs that it starts cannot.
if [[ ${FAR-} ]]; then
  for name in sbatch srun squeue sinfo scancel scontrol sacct sacctmgr; do
    eval "$name() { SLURM_CONF=\$FAR_SLURM_CONF /usr/bin/$name \"\$@\"; }"
  done
  unset name
fi

# cut_connections: drops every connection to the test's sshd, as a network that fails would.
cut_connections() {
  local monitor
  for monitor in $(pgrep -P "$SSHD_PID"); do
    # shellcheck disable=SC2046
    kill -KILL $(pgrep -P "$monitor") "$monitor" || true
  done
}

# For berth alone.
service_pid() { berth service status | awk 'NR == 1 { print $4 }'; }
gone() { [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"; }
crash() {
  local pid
  pid=$(service_pid)
  kill -9 "$pid"
  await "gone $pid"
}

# For root on a shared server; see berth.SharedLab.
# serve: starts the shared service, which logs to service.log here, and waits until it has said that it serves.
serve() {
  local said=${BERTH_SHARED_ROOT%/*}/work/service.log before pid
  before=$(grep -sc 'berth: serving' "$said") || before=0
  berth service start --shared --foreground >>"$said" 2>&1 &
  pid=$!
  disown
  # Not `gone`: a JVM that becomes another program looks like a zombie for a moment.
  await "(( \$(grep -c 'berth: serving' $said) > $before )) || [[ ! -e /proc/$pid ]]"
  [[ -e /proc/$pid ]] || { cat "$said" >&2 && false; }
}

# as USER COMMAND...: runs it as that user, or as a uid that has no name, in their home.
as() {
  local user=$1 home=${BERTH_SHARED_ROOT%/*}/homes/$1 groups=--init-groups
  shift
  [[ $user != [0-9]* ]] || groups=--clear-groups
  [[ -d $home ]] || install -d -m 700 -o "$user" -g "$user" "$home"
  env -C "$home" -u BERTH_HOME HOME="$home" PWD="$home" USER="$user" LOGNAME="$user" \
    setpriv --reuid="$user" --regid="$user" "$groups" "$@"
}
