package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Expectation;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Three targets cross among false echoes. Each scan, the likeliest pairs of a track and an echo in its gate are joined. */
public final class TargetsInClutter {
    private static final int SCANS = 100;
    private static final int FALSE_ECHOES = 40;
    private static final double DETECTION = 0.9;
    private static final double GATE = 13.8; // a true echo's NIS is under this 99.9% of the time
    private static final double[][] STARTS = {{-400, -300, 8, 6}, {-400, 300, 8, -6}, {400, -100, -8, 2}};

    private static final LinearMotion MOTION = Motions.constantVelocity(2, 0.01);
    private static final LinearSensor RADAR = Sensors.position(MOTION, 3);

    private TargetsInClutter() {}

    /** An echo. Its source, a target or -1 for clutter, is only for the score. */
    private record Echo(double x, double y, int source) {}

    private record Match(int track, Echo echo, double logLikelihood) {}

    /** Prints, for each target, how many echoes its track took rightly and wrongly, and where it ended. */
    public static void main(String[] arguments) {
        Filter filter = Filters.kalman().gate(GATE).bind(Model.of(MOTION, Prior.diffuse(), RADAR));
        List<Belief> tracks = new ArrayList<>();
        List<Simulation> targets = new ArrayList<>();
        for (double[] start : STARTS) {
            Prior prior = Prior.independent(start, new double[] {5, 5, 0.5, 0.5});
            tracks.add(filter.start(prior));
            targets.add(Simulation.of(Model.of(MOTION, prior, RADAR), targets.size()));
        }
        Random random = new Random(1);
        int[] right = new int[STARTS.length];
        int[] wrong = new int[STARTS.length];
        for (int time = 0; time < SCANS; time++) {
            for (Match match : associate(filter, tracks, time, scan(targets, time, random))) {
                filter.observe(tracks.get(match.track), time, RADAR, match.echo.x, match.echo.y);
                int[] tally = match.echo.source == match.track ? right : wrong;
                tally[match.track]++;
            }
            for (Belief track : tracks) {
                filter.predict(track, time); // a track with no echo coasts
            }
        }
        for (int i = 0; i < STARTS.length; i++) {
            Belief track = tracks.get(i);
            double[] truth = targets.get(i).state();
            double error = Math.hypot(track.mean("x") - truth[0], track.mean("y") - truth[1]);
            Expectation next = filter.expect(track, SCANS, RADAR);
            System.out.printf(
                    Locale.ROOT,
                    "target %d: %d right echoes, %d wrong, ends %.1f m out; look next within %.0f m of x = %.0f%n",
                    i,
                    right[i],
                    wrong[i],
                    error,
                    Math.sqrt(GATE * next.covariance()[0][0]),
                    next.mean()[0]);
        }
    }

    /** Greedy nearest neighbours: a track takes at most one echo, and an echo goes to at most one track. */
    private static List<Match> associate(Filter filter, List<Belief> tracks, double time, List<Echo> echoes) {
        List<Match> candidates = new ArrayList<>();
        for (int i = 0; i < tracks.size(); i++) {
            for (Echo echo : echoes) {
                Update trial = filter.assess(tracks.get(i), time, RADAR, echo.x, echo.y); // changes nothing
                if (trial.status() != Status.GATED) {
                    candidates.add(new Match(i, echo, trial.logLikelihood()));
                }
            }
        }
        candidates.sort(Comparator.comparingDouble(Match::logLikelihood).reversed());
        List<Match> chosen = new ArrayList<>();
        for (Match match : candidates) {
            if (chosen.stream().noneMatch(other -> other.track == match.track || other.echo.equals(match.echo))) {
                chosen.add(match);
            }
        }
        return chosen;
    }

    private static List<Echo> scan(List<Simulation> targets, double time, Random random) {
        List<Echo> echoes = new ArrayList<>();
        for (int i = 0; i < FALSE_ECHOES; i++) {
            echoes.add(new Echo(random.nextDouble(-500, 500), random.nextDouble(-500, 500), -1));
        }
        for (int i = 0; i < targets.size(); i++) {
            Reading reading = targets.get(i).read(time, RADAR);
            if (random.nextDouble() < DETECTION) {
                echoes.add(new Echo(reading.value(0), reading.value(1), i));
            }
        }
        return echoes;
    }
}
