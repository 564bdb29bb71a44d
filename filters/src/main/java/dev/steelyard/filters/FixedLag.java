package dev.steelyard.filters;

import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.filters.internal.smoothing.ForwardPass;
import dev.steelyard.filters.internal.smoothing.ForwardUpdate;
import dev.steelyard.filters.internal.smoothing.PackedMoments;
import dev.steelyard.models.Interval;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Smooths one track as its readings arrive, a fixed number of readings behind. Its memory, and the time that a reading
 * takes, are in proportion to the lag. It serves one thread. Made by {@link Smoother#fixedLag}.
 */
public final class FixedLag {
    private static final int MOST_KEPT = 1000;
    private static final int MOST_SUSPECTS = 50;

    private final Filter filter;
    private final String key;
    private final Supplier<ForwardPass> newForwardPass;
    private final int lag;
    // One for each time of the forward pass.
    private final Deque<Time> times = new ArrayDeque<>();
    // Copies of the first readings, which are taken again if a shadow track shows that some of them were outliers.
    private final List<Reading> first = new ArrayList<>();
    private Belief belief;
    private ForwardPass forwardPass;
    private long taken;
    private int waiting;
    // The place of the reading at which the shadow track began.
    private long contradictedFrom;
    // How many readings have been surprising or left out.
    private int outliers;

    FixedLag(Filter filter, String key, Supplier<ForwardPass> newForwardPass, int lag) {
        this.filter = filter;
        this.key = key;
        this.newForwardPass = newForwardPass;
        forwardPass = newForwardPass.get();
        this.lag = lag;
        belief = filter.start(key);
    }

    /**
     * Takes the next reading, which may then be reused. A reading that the filter refuses throws, and changes nothing.
     *
     * @return the state at the reading that came {@code lag} before it, given all so far; empty while there is none
     */
    public Optional<Smoothed> observe(Reading reading) {
        take(reading);
        if (waiting <= lag) {
            return Optional.empty();
        }
        Smoothed oldest = smoothBackward(false, () -> {}).get(0);
        answerOldest();
        return Optional.of(oldest);
    }

    /** The states at the readings that have had no answer yet, oldest first, given all so far. Nothing changes. */
    public List<Smoothed> pending() {
        return smoothBackward(false, () -> {});
    }

    void take(Reading reading) {
        boolean wasContradicted = isContradicted();
        Update update = record(reading);
        if (!wasContradicted) {
            contradictedFrom = taken;
        }
        if (++taken > MOST_KEPT) {
            first.clear();
            return;
        }
        first.add(reading.copy());
        if (wasContradicted && update.isTakeover()) {
            startAgain(reading.sensor());
        }
    }

    // The shadow has replaced a tentative track, so the states of that track's times must come from the later readings.
    private void startAgain(Sensor contradicted) {
        int unanswered = waiting;
        belief = filter.start(key);
        forwardPass = newForwardPass.get();
        times.clear();
        waiting = 0;
        outliers = 0;
        for (int i = 0; i < first.size(); i++) {
            Reading reading = first.get(i);
            if (i < contradictedFrom && reading.sensor() == contradicted) {
                first.set(i, reading.withoutValues());
            }
            record(first.get(i));
        }
        while (waiting > unanswered) {
            answerOldest();
        }
    }

    /**
     * The accounts of the readings that need the fewest outliers. While a shadow contradicts a tentative track, the
     * fault may lie with the new readings, with any one of that sensor's earlier ones, or with all of those.
     */
    private List<FixedLag> accounts() {
        if (!isContradicted() || first.isEmpty() || belief.layout.space.hasRotation()) {
            return List.of(this);
        }
        Sensor contradicted = filter.model().sensors().get(belief.shadow().sensor());
        List<Integer> suspects = IntStream.range(0, (int) contradictedFrom)
                .filter(i ->
                        first.get(i).sensor() == contradicted && first.get(i).hasValue())
                .boxed()
                .toList();
        List<FixedLag> accounts = new ArrayList<>(List.of(this));
        if (suspects.size() <= MOST_SUSPECTS) {
            suspects.forEach(suspect -> accounts.add(without(List.of(suspect))));
        }
        if (suspects.size() > 1) {
            accounts.add(without(suspects));
        }
        accounts.removeIf(each -> belief.isDetermined() && !each.belief.isDetermined());
        int fewest = accounts.stream().mapToInt(each -> each.outliers).min().orElseThrow();
        return accounts.stream().filter(each -> each.outliers == fewest).toList();
    }

    private FixedLag without(List<Integer> omitted) {
        FixedLag track = new FixedLag(filter, key, newForwardPass, lag);
        track.outliers = omitted.size();
        for (int i = 0; i < first.size(); i++) {
            track.record(omitted.contains(i) ? first.get(i).withoutValues() : first.get(i));
        }
        return track;
    }

    private boolean isContradicted() {
        return belief.shadow != null && belief.shadow.rival() != null;
    }

    private void answerOldest() {
        times.getFirst().readings--;
        waiting--;
        forgetAnswered();
    }

    private Update record(Reading reading) {
        Motion motion = filter.model().motion();
        Interval step = new Interval(motion.controls());
        step.plan(belief.clock, reading.seconds(), reading.nanos());
        step.takeControls(belief.control, reading, motion.isContinuous());
        forwardPass.admit(step);
        int agreed = agreeingReadings();
        int run = belief.shadow == null ? 0 : belief.shadow.run();
        filter.observe(belief, reading);
        Update update = filter.lastUpdate();
        outliers += (belief.shadow != null && belief.shadow.run() > run) || update.isTakeover() ? 1 : 0;
        boolean shadowGoesOn = update.isTakeover()
                ? update.shadowReadings == agreed + 1
                : agreeingReadings() > 1 || (agreeingReadings() == 1 && update.shadowReadings == 0);
        if (!shadowGoesOn) {
            forwardPass.shadow(null);
        }
        // A cloud that leaves states undetermined is smoothed as part of the diffuse start.
        boolean isPartialCloud = belief.undetermined != null && belief.estimate.sample() != null;
        forwardPass.add(
                step,
                reading,
                new ForwardUpdate(
                        update.status() == Status.UPDATED,
                        update.weight(),
                        update.eta(),
                        update.isTakeover(),
                        update.whitenedInnovation(),
                        belief.undetermined),
                isPartialCloud
                        ? Gaussian.matching(belief.estimate, belief.states().size())
                        : belief.estimate);
        if (!shadowGoesOn && agreeingReadings() == 1) {
            forwardPass.shadow(belief.shadow().afterJump());
        }
        if (step.moves() || times.isEmpty()) {
            times.add(new Time(reading.time()));
        }
        times.getLast().readings++;
        waiting++;
        forgetAnswered();
        return update;
    }

    private int agreeingReadings() {
        return belief.shadow == null ? 0 : belief.shadow.jumpReadings();
    }

    List<Smoothed> smoothBackward(boolean last, Runnable progress) {
        if (waiting == 0) {
            return List.of();
        }
        List<Smoothed> all = new ArrayList<>(waiting);
        List<String> modes = List.copyOf(belief.modeProbabilities().keySet());
        Iterator<Time> back = times.descendingIterator();
        smoothAccounts(last, moments -> {
            Time time = back.next();
            Smoothed state = new Smoothed(belief.layout, time.seconds, moments, modes);
            for (int i = 0; i < time.readings; i++) {
                all.add(state);
                progress.run();
            }
        });
        Collections.reverse(all);
        return Collections.unmodifiableList(all);
    }

    private void smoothAccounts(boolean last, Consumer<double[]> each) {
        List<FixedLag> accounts = accounts();
        if (accounts.equals(List.of(this))) {
            forwardPass.smoothBackward(last, each);
            return;
        }
        List<List<double[]>> paths = new ArrayList<>();
        for (FixedLag account : accounts) {
            List<double[]> path = new ArrayList<>();
            account.forwardPass.smoothBackward(last, path::add);
            paths.add(path);
        }
        for (int back = 0; back < times.size(); back++) {
            int at = back;
            List<double[]> parts = paths.stream().map(path -> path.get(at)).toList();
            each.accept(PackedMoments.mixed(parts, belief.layout.space, belief.layout.states));
        }
    }

    // The newest time stays, since the next one is built on it.
    private void forgetAnswered() {
        if (times.getFirst().readings == 0 && times.size() > 1) {
            times.removeFirst();
            forwardPass.forgetOldest();
        }
    }

    /** A time, and how many of its readings wait for an answer. */
    private static final class Time {
        final double seconds;
        int readings;

        Time(double seconds) {
            this.seconds = seconds;
        }
    }
}
