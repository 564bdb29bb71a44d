package dev.steelyard.streams.internal.rows;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.common.serialization.Deserializer;

/** Reads Avro's binary encoding, bare or behind a schema registry's prefix: a zero byte and the schema's id. */
public final class AvroValues implements Deserializer<Object> {
    public static final long ANY_ID = -1;
    private static final int PREFIX = 5;

    private final GenericDatumReader<Object> reader;
    private final boolean prefixed;
    private final long id;

    /** For values that were written with this schema. Decimals, dates and timestamps are read as what they mean. */
    public AvroValues(Schema schema, boolean prefixed, long id) {
        GenericData data = new GenericData();
        Stream.of(
                        new Conversions.DecimalConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.TimestampNanosConversion())
                .forEach(data::addLogicalTypeConversion);
        reader = new GenericDatumReader<>(schema, schema, data);
        this.prefixed = prefixed;
        this.id = id;
    }

    @Override
    public Object deserialize(String topic, byte[] value) {
        boolean looksPrefixed = value.length >= PREFIX && value[0] == 0;
        if (prefixed && !looksPrefixed) {
            throw new IllegalArgumentException("it lacks the schema registry's prefix");
        }
        if (id != ANY_ID && ByteBuffer.wrap(value).getInt(1) != id) {
            throw new IllegalArgumentException(
                    "its schema has the id " + ByteBuffer.wrap(value).getInt(1) + ", not " + id);
        }
        int start = prefixed ? PREFIX : 0;
        String hint =
                looksPrefixed && !prefixed ? "; if it is from a schema registry, give the decoder prefix: true" : "";
        try {
            BinaryDecoder bytes = DecoderFactory.get().binaryDecoder(value, start, value.length - start, null);
            Object datum = reader.read(null, bytes);
            if (!bytes.isEnd()) {
                throw new IOException("bytes are left over");
            }
            return datum;
        } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("it does not fit the Avro schema" + hint, e);
        }
    }
}
