package dev.steelyard.models;

/**
 * Metres east and north on the plane that touches the WGS 84 ellipsoid at an origin, so that a linear model can track
 * latitudes and longitudes. All points have height 0. The far side of the Earth is laid out beyond the horizon, so that
 * no two places share a point of the plane.
 */
public final class TangentPlane {
    private static final double RADIUS = 6_378_137;
    private static final double FLATTENING = 1 / 298.257223563;
    private static final double ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING);
    private static final double POLAR_RATIO_SQUARED = 1 - ECCENTRICITY_SQUARED;

    private final double latitude;
    private final double longitude;
    private final double sin;
    private final double cos;
    // The origin's distances from the Earth's axis and from the equator's plane.
    private final double originX;
    private final double originZ;
    // The horizon is an ellipse, whose other half-axis is the Earth's radius.
    private final double horizonCentre;
    private final double horizonHalfAxis;

    private TangentPlane(double latitude, double longitude) {
        this.latitude = latitude;
        this.longitude = longitude;
        sin = Math.sin(Math.toRadians(latitude));
        cos = Math.cos(Math.toRadians(latitude));
        originX = normalRadius(sin) * cos;
        originZ = normalRadius(sin) * POLAR_RATIO_SQUARED * sin;
        horizonCentre = sin * originX - cos * originZ;
        horizonHalfAxis = RADIUS * Math.sqrt(1 - ECCENTRICITY_SQUARED * cos * cos);
    }

    /** The plane at this origin, in degrees. */
    public static TangentPlane at(double latitude, double longitude) {
        requireOnEarth(latitude, longitude);
        return new TangentPlane(latitude, longitude);
    }

    /** The origin's latitude, in degrees. */
    public double latitude() {
        return latitude;
    }

    /** The origin's longitude, in degrees. */
    public double longitude() {
        return longitude;
    }

    /** Writes a point's metres east and north into the first two entries of {@code eastNorth}. */
    public void project(double pointLatitude, double pointLongitude, double[] eastNorth) {
        requireOnEarth(pointLatitude, pointLongitude);
        double sinLatitude = Math.sin(Math.toRadians(pointLatitude));
        double normal = normalRadius(sinLatitude);
        double fromAxis = normal * Math.cos(Math.toRadians(pointLatitude));
        double turn = Math.toRadians(pointLongitude - longitude);
        eastNorth[0] = fromAxis * Math.sin(turn);
        eastNorth[1] = cos * (normal * POLAR_RATIO_SQUARED * sinLatitude - originZ)
                - sin * (fromAxis * Math.cos(turn) - originX);
        if (cos * fromAxis / normal * Math.cos(turn) + sin * sinLatitude < 0) {
            reflectInHorizon(eastNorth);
        }
    }

    /** The latitude and longitude that project here; NaN from twice as far as the horizon. */
    public double[] toLatLon(double east, double north) {
        double radius = inHorizons(east, north);
        if (radius <= 1) {
            return below(east, north, false);
        }
        double[] point = {east, north};
        reflectInHorizon(point);
        return radius <= 2 ? below(point[0], point[1], true) : new double[] {Double.NaN, Double.NaN};
    }

    private double inHorizons(double east, double north) {
        double u = east / RADIUS;
        double v = (north - horizonCentre) / horizonHalfAxis;
        return Math.sqrt(u * u + v * v);
    }

    private void reflectInHorizon(double[] point) {
        double radius = 2 - inHorizons(point[0], point[1]);
        double direction = Math.atan2((point[1] - horizonCentre) / horizonHalfAxis, point[0] / RADIUS);
        point[0] = radius * Math.cos(direction) * RADIUS;
        point[1] = radius * Math.sin(direction) * horizonHalfAxis + horizonCentre;
    }

    private double[] below(double east, double north, boolean onFarSide) {
        // Drop along the origin's vertical to x^2 + y^2 + z^2 / (1 - e^2) = a^2: a quadratic in the height.
        double x = originX - sin * north;
        double z = originZ + cos * north;
        double a = cos * cos + sin * sin / POLAR_RATIO_SQUARED;
        double b = x * cos + z * sin / POLAR_RATIO_SQUARED;
        double c = x * x + east * east + z * z / POLAR_RATIO_SQUARED - RADIUS * RADIUS;
        double root = b + Math.sqrt(Math.max(0, b * b - a * c));
        double height = onFarSide ? -root / a : -c / root;
        x += height * cos;
        z += height * sin;
        return new double[] {
            Math.toDegrees(Math.atan2(z, POLAR_RATIO_SQUARED * Math.sqrt(x * x + east * east))),
            Math.IEEEremainder(longitude + Math.toDegrees(Math.atan2(east, x)), 360)
        };
    }

    private static double normalRadius(double sinLatitude) {
        return RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sinLatitude * sinLatitude);
    }

    private static void requireOnEarth(double latitude, double longitude) {
        if (!(Math.abs(latitude) <= 90)) {
            throw new IllegalArgumentException("latitude " + latitude + " is not from -90 to 90");
        }
        if (!(longitude >= -180 && longitude <= 360)) {
            throw new IllegalArgumentException("longitude " + longitude + " is not from -180 to 360");
        }
    }
}
