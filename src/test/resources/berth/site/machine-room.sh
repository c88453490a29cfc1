#!/usr/bin/env bash
# machine-room.sh FOLDER COMMAND...: sets Slurm up from what `berth site export` wrote in FOLDER, by the steps of
# docs/growing.md, and runs the command on its controller. All of it happens in namespaces that end with the command.
# Each machine is a host name and a loopback address, and its GPUs are device files with no driver.
# With KEEP_CGROUPS=1, a site of one node keeps its cgroup plug-ins, which leave folders in /sys/fs/cgroup.
set -euo pipefail
if [[ ${1-} != --inside ]]; then
  exec unshare --net --uts --mount-proc --pid --kill-child bash "$0" --inside "$@"
fi
export PATH=/usr/bin:/usr/sbin:/bin:/sbin:$PATH
unset SLURM_CONF
folder=$(realpath "$2")
shift 2

await() {
  local deadline=$((SECONDS + 100))
  until eval "$1" &>/dev/null; do
    ((SECONDS < deadline)) || { echo "timed out waiting for: $1" && tail /var/log/slurm/*.log && exit 1; } >&2
    sleep 0.1
  done
}

ip link set lo up
# getaddrinfo answers nothing on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
for private in /run /etc/slurm /etc/munge /var/lib/{slurm,munge,mysql} /var/log/{slurm,munge}; do
  mount -t tmpfs -o size=512m,mode=755 private "$private"
done
install -d -o slurm /var/lib/slurm/{slurmctld,slurmd} /var/log/slurm
install -d -o munge /run/munge /etc/munge /var/{lib,log}/munge
install -d -o mysql /run/mysqld /var/lib/mysql
install -m 644 "$folder"/{slurm,gres,cgroup}.conf /etc/slurm
install -m 600 -o slurm "$folder/slurmdbd.conf" /etc/slurm

# The pretend machines share one network and one set of cgroups, and lack the hardware that they claim.
printf '%s\n' CommunicationParameters=NoInAddrAny SlurmdParameters=config_overrides \
  SchedulerParameters=batch_sched_delay=0,sched_min_interval=0 >>/etc/slurm/slurm.conf
sed -i 's/slurmd.pid/slurmd-%n.pid/' /etc/slurm/slurm.conf
[[ -n ${KEEP_CGROUPS-} ]] ||
  sed -i 's|proctrack/cgroup|proctrack/linuxproc|; s|gather/cgroup|gather/linux|; /^TaskPlugin=/d' /etc/slurm/slurm.conf

expand() { grep -o "$1=[^ ]*" "/etc/slurm/$2" | cut -d= -f2 | xargs -rn1 scontrol show hostnames | sort -u; }
controller=$(sed -n 's/^SlurmctldHost=//p' /etc/slurm/slurm.conf)
hostname "$controller"
echo "127.0.0.1 localhost $controller" >/run/hosts
mount --bind /run/hosts /etc/hosts
mapfile -t nodes < <(expand NodeName slurm.conf)
printf '%s\n' "${nodes[@]}" | awk -v controller="$controller" '$1 != controller {print "127.0.0." NR + 1, $1}' >>/run/hosts
mkdir /run/dev
mount -t tmpfs -o size=16m,mode=755 private /run/dev
cp -a /dev/{null,zero,random,urandom,tty,fd,stdin,stdout,stderr} /run/dev
mkdir -m 1777 /run/dev/shm
minor=0
for file in $(expand File gres.conf); do mkdir -p "/run${file%/*}" && mknod -m 666 "/run$file" c 240 $((++minor)); done
mount --rbind /run/dev /dev

setpriv --reuid=munge --regid=munge --clear-groups sh -c 'mungekey --create && munged'
quick=(--no-defaults --user=mysql --datadir=/var/lib/mysql --innodb-log-file-size=16M)
mariadb-install-db "${quick[@]}" --skip-test-db --skip-name-resolve &>/var/log/slurm/install.log
mariadbd "${quick[@]}" --skip-networking &>/var/log/slurm/mariadb.log &
await 'mariadb-admin ping'
mariadb -e 'CREATE USER slurm@localhost IDENTIFIED VIA unix_socket; GRANT ALL ON slurm_acct_db.* TO slurm@localhost'
slurmdbd
await 'sacctmgr show cluster'
slurmctld
await 'scontrol ping'
for node in "${nodes[@]}"; do
  # shellcheck disable=SC2016
  unshare --uts --mount sh -c 'hostname "$0" && mount -t tmpfs -o size=16m,mode=755 private /var/lib/slurm/slurmd &&
    exec slurmd -D' "$node" &>/dev/null &
done
# shellcheck disable=SC2016
await '[[ $(sinfo -hN -o %t | sort -u) == idle ]]'
"$@"
