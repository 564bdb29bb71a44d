package dev.steelyard.streams.internal.kafka;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.streams.internal.rows.Envelope;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Where a record first came from. A header carries that across the repartition topic. */
final class Origins {
    private static final String HEADER = "steelyard.origin.1";

    private Origins() {}

    /** Of a record that was read from an input topic. */
    static Envelope own(Record<byte[], byte[]> record, ProcessingContext context) {
        RecordMetadata place = context.recordMetadata().orElseThrow();
        String key = record.key() == null ? null : new String(record.key(), StandardCharsets.UTF_8);
        return new Envelope(key, place.topic(), place.partition(), place.offset(), record.timestamp());
    }

    static Headers toHeaders(Envelope origin) {
        Bytes bytes = new Bytes()
                .putSized(origin.topic().getBytes(StandardCharsets.UTF_8))
                .putInt(origin.partition())
                .putLong(origin.offset())
                .putInt(origin.key() == null ? 0 : 1)
                .putSized(Objects.requireNonNullElse(origin.key(), "").getBytes(StandardCharsets.UTF_8));
        return new RecordHeaders().add(HEADER, bytes.sealed());
    }

    /** Of a record that was read from the repartition topic. */
    static Envelope carried(Record<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(HEADER);
        ByteBuffer bytes = ByteBuffer.wrap(header.value());
        String topic = new String(Bytes.getSized(bytes), StandardCharsets.UTF_8);
        int partition = bytes.getInt();
        long offset = bytes.getLong();
        String key = bytes.getInt() == 0 ? null : new String(Bytes.getSized(bytes), StandardCharsets.UTF_8);
        return new Envelope(key, topic, partition, offset, record.timestamp());
    }
}
