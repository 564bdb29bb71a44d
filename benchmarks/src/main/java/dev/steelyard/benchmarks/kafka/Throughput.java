package dev.steelyard.benchmarks.kafka;

import dev.steelyard.streams.metrics.StreamMetrics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;

/** Records a second on one stream thread, exactly once, working through a topic that is already full. */
final class Throughput {
    static final int RECORDS = 3_000_000;
    private static final long MEASURED_NANOS = 4_000_000_000L;

    private final Testbed testbed;
    private int runs;

    Throughput(Testbed testbed) {
        this.testbed = testbed;
    }

    double ofPassThrough(String input, UnaryOperator<byte[]> change) throws Exception {
        LongAdder done = new LongAdder();
        UnaryOperator<byte[]> counted = value -> {
            done.increment();
            return change.apply(value);
        };
        return measure(output -> testbed.passThrough(input, output, counted), done::sum, RECORDS / 10);
    }

    /** Timed from when so many records are done, so that every key is there. */
    double ofJob(String filter, String input, long warming) throws Exception {
        MeterRegistry meters = new SimpleMeterRegistry();
        return measure(
                output -> testbed.job(filter, input, output).metrics(meters).start(), () -> updated(meters), warming);
    }

    /** The rate of a running job over its next so many records. */
    static double ofNext(MeterRegistry meters, long records) throws InterruptedException {
        long start = System.nanoTime();
        double first = updated(meters);
        while (updated(meters) < first + records) {
            Thread.sleep(10);
        }
        return 1e9 * (updated(meters) - first) / (System.nanoTime() - start);
    }

    static double updated(MeterRegistry meters) {
        return meters.find(StreamMetrics.RECORDS).tag("status", "updated").counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    private interface Starter {
        AutoCloseable start(String output) throws IOException;
    }

    private double measure(Starter starter, DoubleSupplier done, long warming) throws Exception {
        String output = "run" + runs++ + "-out";
        double rate;
        try (AutoCloseable unused = starter.start(output)) {
            while (done.getAsDouble() < warming) {
                Thread.sleep(10);
            }
            long start = System.nanoTime();
            double first = done.getAsDouble();
            while (done.getAsDouble() < RECORDS && System.nanoTime() - start < MEASURED_NANOS) {
                Thread.sleep(10);
            }
            rate = 1e9 * (done.getAsDouble() - first) / (System.nanoTime() - start);
        }
        testbed.drop(output);
        return rate;
    }
}
