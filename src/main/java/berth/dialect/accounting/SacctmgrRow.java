package berth.dialect.accounting;

import berth.dialect.Associations;
import berth.model.Account;
import berth.model.Qos;
import berth.model.Site;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** One line of sacctmgr. Which parts it has depends on what is listed; a field of any other part is blank. */
@RecordBuilder
record SacctmgrRow(
        @Nullable String user,
        @Nullable Account account,
        Associations.@Nullable Association association,
        @Nullable Qos qos,
        @Nullable Trackable trackable,
        @Nullable Site cluster)
        implements SacctmgrRowBuilder.With {
    static final SacctmgrRow EMPTY = new SacctmgrRow(null, null, null, null, null, null);

    /** A kind of resource, with Slurm's number for it. */
    record Trackable(String type, String name, int id) {}
}
