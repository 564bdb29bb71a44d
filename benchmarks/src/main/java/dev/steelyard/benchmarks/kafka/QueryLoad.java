package dev.steelyard.benchmarks.kafka;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Queries about random keys. Of each ten, one is a page of 100, two are forecasts, and seven are estimates. */
final class QueryLoad {
    private static final long PERIOD_NANOS = 10_000_000;
    private static final long MOST_BEHIND = 25;
    // Later than any row.
    private static final String FUTURE = "?at=1000000";

    private final URI server;
    private final int keys;
    private final SplittableRandom random = new SplittableRandom(1);
    private long sent;
    private volatile boolean pacing;

    QueryLoad(URI server, int keys) {
        this.server = server;
        this.keys = keys;
    }

    /** So many, one after another. Any status but success throws. */
    void ask(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            String key = "unit" + random.nextInt(keys);
            long kind = sent++ % 10;
            String path = kind == 0 ? "/tracks?limit=100&after=" + key : "/tracks/" + key + (kind <= 2 ? FUTURE : "");
            try (InputStream answer = server.resolve(path).toURL().openStream()) {
                answer.readAllBytes();
            }
        }
    }

    /** Measures something under a hundred a second. It throws unless that rate was kept up. */
    double during(Callable<Double> measure) throws Exception {
        FutureTask<Long> behind = new FutureTask<>(this::pace);
        pacing = true;
        new Thread(behind, "queries").start();
        double result = measure.call();
        pacing = false;
        if (behind.get() > MOST_BEHIND) {
            throw new IllegalStateException("the queries fell " + behind.get() + " behind");
        }
        return result;
    }

    private long pace() throws IOException {
        long start = System.nanoTime();
        long done = 0;
        for (; pacing; done++) {
            LockSupport.parkNanos(start + done * PERIOD_NANOS - System.nanoTime());
            ask(1);
        }
        return (System.nanoTime() - start) / PERIOD_NANOS - done;
    }
}
