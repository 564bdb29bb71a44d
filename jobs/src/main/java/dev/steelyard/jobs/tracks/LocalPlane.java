package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.format.Bytes;
import dev.steelyard.models.TangentPlane;
import java.nio.ByteBuffer;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicData;
import org.jspecify.annotations.Nullable;

/**
 * The plane in which a key's filter works.
 *
 * <p>At a given origin it is fixed. Otherwise it is rolled along the track without slipping, which is the track's
 * development in differential geometry. It always touches the Earth near the track, so distances there are true and a
 * geodesic is a straight line, while the plane's coordinates go on unbroken and no belief needs to be changed. Its axes
 * then turn away from true east and north.
 *
 * @param contact the tangent plane where it touches
 * @param x the contact's coordinate along the first axis, and y along the second
 * @param angle the anticlockwise angle from true east to the first axis, at the contact
 * @param biasShift what is added to the filter's bias states, so that they keep their true direction as the axes turn;
 *     empty until there is any
 */
@SuppressWarnings("ArrayRecordComponent")
public record LocalPlane(TangentPlane contact, boolean isFixed, double x, double y, double angle, double[] biasShift) {
    private static final double[] NO_SHIFT = new double[0];

    /** Within so many metres the tangent plane and the geodesics agree to 4 mm. */
    private static final double REACH = 10_000;
    /** How far the axes may turn, in radians, if they are to keep to east and north. */
    private static final double UPRIGHT = 1e-3;

    /** A point in degrees, and the angle there from true east to the first axis. */
    public record Point(double latitude, double longitude, double angle) {}

    /** The plane at a job's origin, if it has one. */
    public static @Nullable LocalPlane fixedAt(@Nullable TangentPlane origin) {
        return origin == null ? null : new LocalPlane(origin, true, 0, 0, 0, NO_SHIFT);
    }

    /** A plane to be rolled from this fix. */
    public static LocalPlane from(double latitude, double longitude) {
        return new LocalPlane(TangentPlane.at(latitude, longitude), false, 0, 0, 0, NO_SHIFT);
    }

    /** Version 1 has only the origin, so the job tells whether that was given or is a first fix. */
    static @Nullable LocalPlane read(ByteBuffer bytes, int version, boolean jobHasOrigin) {
        double latitude = bytes.getDouble();
        double longitude = bytes.getDouble();
        if (Double.isNaN(latitude)) {
            return null;
        }
        TangentPlane contact = TangentPlane.at(latitude, longitude);
        if (version == 1) {
            return new LocalPlane(contact, jobHasOrigin, 0, 0, 0, NO_SHIFT);
        }
        boolean isFixed = bytes.getInt() != 0;
        return new LocalPlane(
                contact, isFixed, bytes.getDouble(), bytes.getDouble(), bytes.getDouble(), Encoding.readVector(bytes));
    }

    static void write(@Nullable LocalPlane plane, Bytes bytes) {
        if (plane == null) {
            bytes.put(Double.NaN).put(Double.NaN);
        } else {
            bytes.put(plane.contact.latitude()).put(plane.contact.longitude());
            bytes.putInt(plane.isFixed ? 1 : 0).put(plane.x).put(plane.y).put(plane.angle);
            Encoding.writeVector(plane.biasShift, bytes);
        }
    }

    /** A point's two coordinates. Beyond the reach, the projection is the azimuthal equidistant one. */
    public double[] project(double latitude, double longitude) {
        double[] local = new double[2];
        contact.project(latitude, longitude, local);
        if (isFixed) {
            return local;
        }
        if (!isInReach(local[0], local[1])) {
            GeodesicData line = Geodesic.WGS84.Inverse(contact.latitude(), contact.longitude(), latitude, longitude);
            local[0] = line.s12 * Math.sin(Math.toRadians(line.azi1));
            local[1] = line.s12 * Math.cos(Math.toRadians(line.azi1));
        }
        Rotation.by(-angle).turn(local, 0, 1);
        return new double[] {x + local[0], y + local[1]};
    }

    /** The point with these coordinates. */
    public Point locate(double first, double second) {
        double[] local = {first - x, second - y};
        Rotation.by(angle).turn(local, 0, 1);
        if (isFixed || isInReach(local[0], local[1])) {
            double[] degrees = contact.toLatLon(local[0], local[1]);
            return new Point(degrees[0], degrees[1], isFixed ? 0 : angle - convergence(degrees[0], degrees[1]));
        }
        GeodesicData line = Geodesic.WGS84.Direct(
                contact.latitude(),
                contact.longitude(),
                Math.toDegrees(Math.atan2(local[0], local[1])),
                Math.hypot(local[0], local[1]));
        return new Point(line.lat2, line.lon2, angle - Math.toRadians(line.azi2 - line.azi1));
    }

    /**
     * The plane rolled on to a point of the track, if that is out of reach.
     *
     * @param upright whether to turn the axes back to east and north, so that a rhumb line is straight instead
     */
    public LocalPlane rolledTo(double first, double second, boolean upright) {
        boolean near = isInReach(first - x, second - y);
        if (isFixed || (near && !upright)) {
            return this;
        }
        Point point = locate(first, second);
        return near && Math.abs(point.angle) < UPRIGHT
                ? this
                : new LocalPlane(
                        TangentPlane.at(point.latitude, point.longitude),
                        false,
                        first,
                        second,
                        upright ? 0 : Math.IEEEremainder(point.angle, 2 * Math.PI),
                        biasShift);
    }

    /** The same place on Earth, for coordinates that were on the tangent plane however far they were from it. */
    LocalPlane rolledAlongTangent(double first, double second) {
        double[] degrees = contact.toLatLon(first, second);
        return isFixed || isInReach(first, second) || Double.isNaN(degrees[0])
                ? this
                : new LocalPlane(
                        TangentPlane.at(degrees[0], degrees[1]),
                        false,
                        first,
                        second,
                        -convergence(degrees[0], degrees[1]),
                        biasShift);
    }

    boolean isFixedAt(TangentPlane origin) {
        return isFixed && contact.latitude() == origin.latitude() && contact.longitude() == origin.longitude();
    }

    LocalPlane withBiasShift(double[] shift) {
        return new LocalPlane(contact, isFixed, x, y, angle, shift);
    }

    /** The shift of a state, or 0 for the index -1. */
    double shiftOf(int state) {
        return state >= 0 && state < biasShift.length ? biasShift[state] : 0;
    }

    static boolean isInReach(double east, double north) {
        return east * east + north * north <= REACH * REACH;
    }

    // The change of azimuth along a great circle, by Napier's analogy:
    // tan(change / 2) = tan(dLongitude / 2) sin(mean latitude) / cos(dLatitude / 2).
    private double convergence(double latitude, double longitude) {
        double across = Math.toRadians(Math.IEEEremainder(longitude - contact.longitude(), 360)) / 2;
        return 2
                * Math.atan2(
                        Math.sin(across) * Math.sin(Math.toRadians(latitude + contact.latitude()) / 2),
                        Math.cos(across) * Math.cos(Math.toRadians(latitude - contact.latitude()) / 2));
    }
}
