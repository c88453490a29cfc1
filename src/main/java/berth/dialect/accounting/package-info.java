/** Reports use and who may use what: sacct, sstat, sshare and sacctmgr. */
@NullMarked
package berth.dialect.accounting;

import org.jspecify.annotations.NullMarked;
