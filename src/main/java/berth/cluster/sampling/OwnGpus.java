package berth.cluster.sampling;

import berth.device.Card;
import berth.model.Device;
import berth.model.Text;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which of a node's GPUs are a job's.
 *
 * @param indices Slurm's, which count all the node's GPUs whether or not the job can see them
 * @param ids where Slurm names them so, as it does MIG instances
 */
record OwnGpus(List<Integer> indices, List<String> ids) {
    static OwnGpus of(String indices, String cudaMask) {
        return new OwnGpus(
                Text.words(indices, ',').stream()
                        .filter(word -> word.matches("\\d{1,6}"))
                        .map(Integer::valueOf)
                        .sorted()
                        .toList(),
                Text.words(cudaMask, ',').stream()
                        .filter(word -> word.matches("(GPU|MIG)-.+"))
                        .toList());
    }

    /** Each under Slurm's index for it. None unless all are found, since a guess could be another job's. */
    List<Card> among(List<Card> seen) {
        List<Card> found = ids.size() == indices.size()
                ? ids.stream()
                        .flatMap(id -> seen.stream().filter(card -> card.id().equals(id)))
                        .toList()
                // A cgroup has hidden the others, or the job has them all.
                : seen.size() == indices.size()
                        ? seen
                        : indices.stream()
                                .flatMap(index -> seen.stream().filter(card -> isAt(index, card)))
                                .toList();
        return found.size() != indices.size()
                ? List.of()
                : IntStream.range(0, found.size())
                        .mapToObj(i ->
                                found.get(i).withDevice(found.get(i).device().withIndex(indices.get(i))))
                        .toList();
    }

    /** Slurm puts its index in the runtime's mask. Gaudi has no mask, and is granted by its device file. */
    private static boolean isAt(int index, Card card) {
        return card.device().maker() == Device.Maker.GAUDI
                ? card.files().contains("/dev/accel/accel" + index)
                : card.device().number() == index && !card.device().isMigInstance();
    }
}
