package dev.steelyard.streams.internal.files;

import dev.steelyard.streams.internal.tracks.Estimate;
import java.util.HashMap;
import java.util.Map;

/** Names the tracks of a file. A key that expires and comes back is a new one. */
public final class Tracks {
    private final Map<String, Integer> lives = new HashMap<>();

    /** The name of an estimate's track: at first its key. Give it each estimate once, in order. */
    public String of(Estimate estimate) {
        int life = lives.merge(estimate.key(), 0, (old, unused) -> estimate.result().startsTrack ? old + 1 : old);
        return life == 0 ? estimate.key() : estimate.key() + "\0" + life;
    }
}
