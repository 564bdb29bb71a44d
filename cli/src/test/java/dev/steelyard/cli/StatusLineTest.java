package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.streams.internal.kafka.Meters;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class StatusLineTest {
    @Test
    void itGivesTheRateAndTheNisSinceTheLineBefore() {
        var meters = new SimpleMeterRegistry();
        try (var status = new StatusLine(meters, new Console(System.in, System.out, System.err, false, false))) {
            assertThat(status.next()).startsWith("Waiting");
            meters.gauge(Meters.RUNNING, 1);
            meters.gauge(Meters.KEYS, 7);
            meters.counter(Meters.RECORDS, "status", "updated").increment(5);
            meters.summary(Meters.NIS).record(100);
            status.next();
            meters.counter(Meters.RECORDS, "status", "updated").increment(1200);
            meters.counter(Meters.REJECTS).increment(3);
            meters.summary(Meters.NIS).record(1);
            meters.summary(Meters.NIS).record(2);
            assertThat(status.next()).isEqualTo("1,200 records/s, lag 0, keys 7, rejected 3, NIS 1.50");
        }
    }
}
