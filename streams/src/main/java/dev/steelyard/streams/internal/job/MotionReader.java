package dev.steelyard.streams.internal.job;

import dev.steelyard.models.ContinuousMotion;
import dev.steelyard.models.DiscreteMotion;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Fields;
import java.util.List;
import java.util.function.BiFunction;

/** Reads a job's motion. */
final class MotionReader {
    private static final List<String> TYPES =
            List.of("linear", "continuous", "random-walk", "constant-velocity", "constant-acceleration", "class");

    private MotionReader() {}

    static Motion read(Setting motion, OwnClasses classes) {
        return motion.blame(() -> switch (motion.type(TYPES)) {
            case "linear" -> linear(motion.allow("type states F Q B controls offset period"));
            case "continuous" -> continuous(motion.allow("type states A Q B controls"));
            case "random-walk" -> kinematic(motion, "states", Motions::randomWalk);
            case "constant-velocity" -> kinematic(motion, "axes", Motions::constantVelocity);
            case "constant-acceleration" -> kinematic(motion, "axes", Motions::constantAcceleration);
            default -> classes.create(motion.allow("type class controls").get("class"), Motion.class);
        });
    }

    /** The fields that hold the motion's controls. */
    static List<Field> controls(Setting setting, Motion motion, Fields fields) {
        Setting controls = setting.get("controls");
        if (motion.controls() == 0 && !controls.isPresent()) {
            return List.of();
        }
        if (motion.controls() == 0) {
            throw controls.error("the motion takes no controls: give it B");
        }
        return controls.items(motion.controls()).stream()
                .map(field -> fields.number(field.text()))
                .toList();
    }

    private static Motion linear(Setting motion) {
        String[] states = motion.get("states").texts().toArray(String[]::new);
        int n = states.length;
        DiscreteMotion built = Motions.linear(
                        motion.get("F").square(n), motion.get("Q").covariance(n))
                .withStates(states);
        built = motion.get("B").change(built, (it, b) -> it.withControls(controlMatrix(motion, n)));
        built = motion.get("offset").change(built, (it, offset) -> it.withOffset(offset.vector(n)));
        return motion.get("period").change(built, (it, period) -> it.withPeriod(period.number()));
    }

    private static Motion continuous(Setting motion) {
        String[] states = motion.get("states").texts().toArray(String[]::new);
        int n = states.length;
        ContinuousMotion built = Motions.continuous(
                        motion.get("A").square(n), motion.get("Q").covariance(n))
                .withStates(states);
        return motion.get("B").change(built, (it, b) -> it.withControls(controlMatrix(motion, n)));
    }

    private static double[][] controlMatrix(Setting motion, int states) {
        int controls = motion.get("controls").items().size();
        return controls == states
                ? motion.get("B").square(states)
                : motion.get("B").matrix(states, controls);
    }

    private static Motion kinematic(Setting motion, String key, BiFunction<List<String>, double[][], Motion> factory) {
        List<String> names = motion.allow("type " + key + " q").get(key).texts();
        return factory.apply(names, motion.get("q").covariance(names.size()));
    }
}
