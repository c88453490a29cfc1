package berth.web.jobs;

import berth.advice.check.Examination;
import berth.advice.check.Subject;
import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.web.CachedTarget;

/** A job that a form or a program wants checked or queued. It gets the portal's variables. */
public record ProposedJob(Recipe recipe, CachedTarget target) {
    public ProposedJob requireFolder() {
        if (target.venue().host().inspect(recipe.folder()).kind() != Host.Status.Kind.FOLDER) {
            throw new Problem("there is no folder " + Text.shownWord(recipe.folder())
                    + " that you can enter; name one that exists");
        }
        return this;
    }

    public Subject subject() {
        Venue venue = target.venue();
        return new Subject(
                recipe.name(),
                recipe.script(),
                recipe.commandLine(),
                venue.caller().in(recipe.folder()),
                venue.host(),
                target.layout());
    }

    public Order order(String key) {
        return recipe.again(key, target.venue().caller(), Arguments.NONE).asChecked();
    }

    /** For a job that is about to be submitted, which is its trial. */
    public Examination check(Order order) {
        return Examination.byRules(subject(), target.venue().engine(), order);
    }
}
