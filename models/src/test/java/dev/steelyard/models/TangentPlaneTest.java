package dev.steelyard.models;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TangentPlaneTest {
    @ParameterizedTest
    @CsvSource({
        "50.8, -1.1, 50.77, -1.09",
        "-33.9, 151.2, -30, 140",
        "0, 0, 0, 0",
        "10, 179.9, 10.1, -179.9",
        "-10, -179.9, -10.1, 179.9",
        "5, 359, 5, 1",
        "90, 0, 89, 135",
        "-90, 40, -88, -100",
        "89.9, 0, 89.9, 170",
        "89, 20, 90, 0"
    })
    void matchesEarthCentredCoordinatesAndGoesBack(
            double originLatitude, double originLongitude, double latitude, double longitude) {
        double[] point = centred(latitude, longitude);
        double[] origin = centred(originLatitude, originLongitude);
        double[] d = new double[3];
        Arrays.setAll(d, i -> point[i] - origin[i]);
        double lat = Math.toRadians(originLatitude);
        double lon = Math.toRadians(originLongitude);
        double east = -Math.sin(lon) * d[0] + Math.cos(lon) * d[1];
        double north = -Math.sin(lat) * (Math.cos(lon) * d[0] + Math.sin(lon) * d[1]) + Math.cos(lat) * d[2];

        TangentPlane plane = TangentPlane.at(originLatitude, originLongitude);
        double[] projected = new double[2];
        plane.project(latitude, longitude, projected);
        assertThat(projected).containsExactly(new double[] {east, north}, within(1e-7));
        double[] back = plane.toLatLon(east, north);
        assertThat(centred(back[0], back[1])).containsExactly(point, within(1e-6));
        assertThat(back[1]).isBetween(-180.0, 180.0);
    }

    @ParameterizedTest
    @CsvSource({"50.8, -1.1, -17, -179.94", "-33.9, 151.2, 0, 0", "0, 0, 0, 91", "90, 0, -1, 10", "40, 10, -40, -169.9"
    })
    void theFarSideOfTheEarthLiesBeyondTheHorizonAndGoesBack(
            double originLatitude, double originLongitude, double latitude, double longitude) {
        TangentPlane plane = TangentPlane.at(originLatitude, originLongitude);
        double[] projected = new double[2];
        plane.project(latitude, longitude, projected);
        assertThat(Math.hypot(projected[0], projected[1])).isGreaterThan(6.3e6);
        assertThat(plane.toLatLon(projected[0], projected[1]))
                .containsExactly(new double[] {latitude, longitude}, within(1e-9));
    }

    @Test
    void nothingLiesBeyondTheAntipode() {
        assertThat(TangentPlane.at(45, 0).toLatLon(13e6, 0)).containsOnly(NaN);
    }

    private static double[] centred(double latitude, double longitude) {
        double flattening = 1 / 298.257223563;
        double e2 = flattening * (2 - flattening);
        double lat = Math.toRadians(latitude);
        double lon = Math.toRadians(longitude);
        double n = 6378137 / Math.sqrt(1 - e2 * Math.sin(lat) * Math.sin(lat));
        return new double[] {
            n * Math.cos(lat) * Math.cos(lon), n * Math.cos(lat) * Math.sin(lon), n * (1 - e2) * Math.sin(lat)
        };
    }
}
