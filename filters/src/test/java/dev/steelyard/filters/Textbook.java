package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;

import java.util.Arrays;

/** The Kalman filter in plain covariance form. It keeps the terms of its last update, over the components present. */
final class Textbook {
    Mat mean;
    Mat covariance;
    double logLikelihood;
    Mat present;
    Mat innovation;
    Mat s;
    Mat gain;

    Textbook(Mat mean, Mat covariance) {
        this.mean = mean;
        this.covariance = covariance;
    }

    void predict(Mat f, Mat q) {
        mean = f.times(mean);
        covariance = f.around(covariance).plus(q);
    }

    void update(Mat wholeH, Mat wholeR, double... y) {
        double[] read = Arrays.stream(y).filter(Double::isFinite).toArray();
        if (read.length == 0) {
            return;
        }
        present = Mat.selecting(y);
        Mat h = present.times(wholeH);
        Mat r = present.around(wholeR);
        innovation = Mat.column(read).minus(h.times(mean));
        s = h.around(covariance).plus(r);
        gain = s.solve(h.times(covariance)).t();
        mean = mean.plus(gain.times(innovation));
        covariance = Mat.identity(mean.flat().length)
                .minus(gain.times(h))
                .around(covariance)
                .plus(gain.around(r));
        logLikelihood -= (read.length * Math.log(2 * Math.PI) + s.logDeterminant() + s.distance(innovation)) / 2;
    }

    void assertMatches(Belief belief) {
        assertClose(belief.mean(), mean, 1e-9);
        assertClose(belief.covariance(), covariance, 1e-9);
        assertClose(belief.logLikelihood(), logLikelihood, 1e-9);
    }
}
