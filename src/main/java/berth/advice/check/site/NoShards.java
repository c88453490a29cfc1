package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Gpus;
import berth.model.Refusal;
import berth.model.Resources;
import java.util.List;
import java.util.stream.Stream;

final class NoShards implements SiteRule {
    @Override
    public String code() {
        return "no-shards";
    }

    @Override
    public String manual() {
        return "The job asks for shards of a GPU, and the target divides none, so the job would be refused. Ask for a whole GPU.";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Gpus shards = attempt.request().resources().shards();
        return shards != null
                && attempt.refuses(
                        attempt.parts().accountAndQos().withResources(Resources.UNSAID.withShards(shards)),
                        Refusal.Kind.GRES);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("gres");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.of(Remedy.set(
                        "gres",
                        "gpu:" + new Gpus(1, attempt.request().resources().gpuType()))
                .withPurpose("for a whole GPU"));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        return finding(place, "no GPU here is divided into shards");
    }
}
