package dev.steelyard.filters;

import java.util.function.DoubleUnaryOperator;

/** Every loss in the catalogue, with its formula for one component written out. */
enum Formula {
    CONTAMINATED(
            Loss.contaminated(),
            z -> -Math.log(0.9 * Scalar.normal(1).applyAsDouble(z)
                    + 0.05 * Scalar.normal(10).applyAsDouble(z)
                    + 0.05 / (10 * Math.PI * (1 + z * z / 100)))),
    STUDENT_T(Loss.studentT(), z -> 2.5 * Math.log1p(z * z / 4) - Math.log(0.375)),
    HUBER(Loss.huber(), z -> Math.abs(z) < 2 ? z * z / 2 : 2 * Math.abs(z) - 2),
    IMQ(Loss.imq(), z -> 4.5 * Math.log1p(z * z / 9)),
    ABSOLUTE(Loss.absolute(), Math::abs),
    PINBALL(Loss.pinball(0.8), z -> Math.max(0.8 * z, -0.2 * z)),
    HINGE(Loss.hinge(1), z -> Math.max(0, Math.abs(z) - 1)),
    OWN_CONVEX(z -> Math.sqrt(1 + z * z)),
    OWN_NOT_CONVEX(z -> 2 * Math.log1p(z * z / 3));

    final Loss loss;
    final DoubleUnaryOperator of;

    Formula(Loss loss, DoubleUnaryOperator of) {
        this.loss = loss;
        this.of = of;
    }

    Formula(DoubleUnaryOperator own) {
        this(Loss.of(own), own);
    }
}
