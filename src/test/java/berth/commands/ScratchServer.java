package berth.commands;

import berth.Lab;
import berth.SharedLab;

/**
 * A machine to install on. It is this one as seen from namespaces of its own: /etc, /usr and /var/lib are overlays, and
 * it has no other process, no cgroup, no Slurm, and a stand-in for systemd. All of it is gone when the lines end.
 */
final class ScratchServer {
    /** {@code changes} lists what differs from the machine at the start. {@code unpack DIR} puts a release there. */
    private static final String ENTER = """
            set -e
            layers=$PWD/layers; mkdir $layers; mount -t tmpfs tmpfs $layers; cp /etc/{passwd,group,nsswitch.conf} $layers
            for top in /etc /usr /var/lib; do
              mkdir -p $layers/upper$top $layers/work$top
              mount -t overlay -o lowerdir=$top,upperdir=$layers/upper$top,workdir=$layers/work$top overlay $top
            done
            for top in /run /sys/fs/cgroup; do mount -t tmpfs -o mode=755 tmpfs $top; done
            cp $layers/{passwd,group,nsswitch.conf} /etc
            mkdir -p /run/systemd/system /etc/systemd/system/multi-user.target.wants /usr/local/{bin,lib}
            chmod 755 /usr/local{,/bin,/lib} /etc/systemd/system/multi-user.target.wants
            release=$(dirname "$(type -P berth)")/..
            for name in $(ls $release/libexec/commands); do rm -f /usr/bin/$name /usr/local/bin/$name; done
            rm -rf /etc/slurm
            for name in systemctl journalctl; do
              install $PROJECT/src/test/resources/berth/commands/systemctl.sh /usr/bin/$name
            done
            export -n BERTH_SHARED_ROOT; unset BERTH_ON; PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin; hash -r

            files() { (cd $layers/upper; find . | cut -c2- | sort); }
            before=$(files)
            changes() { comm -3 <(echo "$before") <(files) | tr -d '\\t'; }
            unpack() { cp -a $release/. $1; chown -R ada: $1; }
            """;

    private ScratchServer() {}

    /** Root's lines, which must all succeed. Their errors are in the output. */
    static String out(SharedLab server, String lines) {
        Lab root = server.root();
        root.write("scratch.sh", "source ../lab.sh\n" + ENTER + lines);
        return root.out("unshare --mount --pid --fork --kill-child --mount-proc bash scratch.sh 2>&1");
    }
}
