import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Run by the build. For each small state size it writes the arithmetic of LoopKernel with every loop unrolled, so that
 * the factors stay in registers. LoopKernel gives the equations.
 */
public final class KernelWriter {
    // Past this size a predict is over 8000 bytes of bytecode, which the JIT does not compile.
    private static final int LARGEST = 7;

    private final StringBuilder code = new StringBuilder();

    private KernelWriter() {}

    /** Writes UnrolledKernels.java under the given source root. */
    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments[0], "dev/steelyard/filters/internal/kalman/UnrolledKernels.java");
        String source = new KernelWriter().source();
        if (!Files.exists(file) || !Files.readString(file).equals(source)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, source);
        }
    }

    private String source() {
        line("// Written by KernelWriter. Do not edit.");
        line("package dev.steelyard.filters.internal.kalman;");
        line("import static dev.steelyard.models.internal.Ud.TINY;");
        line("final class UnrolledKernels {");
        line("static Kernel of(int n) {");
        line("return switch (n) {");
        for (int n = 1; n <= LARGEST; n++) {
            line("case %d -> new Size%d();", n, n);
        }
        line("default -> new LoopKernel(n);");
        line("};");
        line("}");
        for (int n = 1; n <= LARGEST; n++) {
            line("private static final class Size%d implements Kernel {", n);
            vectorOperations(n);
            factorOperations(n);
            predict(n);
            update(n);
            line("}");
        }
        line("}");
        return code.toString();
    }

    private void vectorOperations(int n) {
        line("public double dot(double[] left, double[] right) {");
        line("return %s;", sum(0, n, k -> text("left[%d] * right[%d]", k, k)));
        line("}");
        line("public void addScaled(double[] from, double factor, double[] direction, double[] to) {");
        for (int i = 0; i < n; i++) {
            line("to[%d] = from[%d] + factor * direction[%d];", i, i, i);
        }
        line("}");
        line("public void scale(double factor, double[] from, double[] to) {");
        for (int i = 0; i < n; i++) {
            line("to[%d] = factor * from[%d];", i, i);
        }
        line("}");
        line("public void rotate(double cos, double sin, double[] first, double[] second) { double a, b;");
        for (int i = 0; i < n; i++) {
            line(
                    "a = first[%1$d]; b = second[%1$d]; first[%1$d] = cos * a - sin * b; second[%1$d] = sin * a + cos * b;",
                    i);
        }
        line("}");
        line("public void multiply(double[] f, double[] x, double[] next) {");
        for (int i = 0; i < n; i++) {
            line("double x%d = x[%d];", i, i);
        }
        for (int i = 0; i < n; i++) {
            int row = i * n;
            line("next[%d] = %s;", i, sum(0, n, k -> text("f[%d] * x%d", row + k, k)));
        }
        line("}");
        line("public boolean copyIfFinite(double[] mean, double[] ud, double[] toMean, double[] toUd) {");
        line("double total = %s + %s;", sum(0, n, k -> text("mean[%d]", k)), sum(0, at(0, n), k -> text("ud[%d]", k)));
        line("if (!Double.isFinite(total)) return false;");
        for (int i = 0; i < n; i++) {
            line("toMean[%d] = mean[%d];", i, i);
        }
        for (int i = 0; i < at(0, n); i++) {
            line("toUd[%d] = ud[%d];", i, i);
        }
        line("return true;");
        line("}");
    }

    private void factorOperations(int n) {
        line("public void scaleFactors(double factor, double[] ud, double[] to) {");
        for (int j = 0; j < n; j++) {
            for (int i = 0; i <= j; i++) {
                line("to[%1$d] = %2$sud[%1$d];", at(i, j), i == j ? "factor * " : "");
            }
        }
        line("}");
        line("public double load(double[] ud, double[] h, double[] loadings, double[] weighted) {");
        for (int j = 0; j < n; j++) {
            int column = at(0, j);
            line(
                    "double f%1$d = h[%1$d]%2$s, w%1$d = f%1$d * ud[%3$d];",
                    j, plus(sum(0, j, i -> text("h[%d] * ud[%d]", i, column + i))), column + j);
            line("loadings[%1$d] = f%1$d; weighted[%1$d] = w%1$d;", j);
        }
        line("return %s;", sum(0, n, j -> text("f%1$d * w%1$d", j)));
        line("}");
        line("public void addOuter(double[] ud, double rest, double[] v) { double d, kept, taken, u;");
        for (int i = 0; i < n; i++) {
            line("double v%1$d = v[%1$d];", i);
        }
        for (int j = n - 1; j >= 0; j--) {
            line("d = ud[%d] + rest * v%2$d * v%2$d;", at(j, j), j);
            line(
                    "if (d <= TINY) { kept = 1; taken = 0; } else { u = 1 / d; kept = ud[%d] * u; taken = rest * v%d * u; }",
                    at(j, j), j);
            for (int i = 0; i < j; i++) {
                line("u = ud[%1$d]; ud[%1$d] = kept * u + taken * v%2$d; v%2$d -= v%3$d * u;", at(i, j), i, j);
            }
            line("ud[%d] = d; rest *= kept;", at(j, j));
        }
        line("}");
    }

    // W = [w | g] = [F U | Uq], with the weights d and q. g stays upper triangular, with ones on its diagonal.
    private void predict(int n) {
        line("public void predict(double[] f, double[] noise, double[] ud, double[] next) {");
        for (int k = 0; k < n; k++) {
            int column = at(0, k);
            line("double d%d = ud[%d], q%d = noise[%d];", k, column + k, k, column + k);
            for (int i = 0; i < n; i++) {
                int row = i * n;
                String above = sum(0, k, m -> text("f[%d] * ud[%d]", row + m, column + m));
                line("double w%d_%d = f[%d]%s;", i, k, row + k, plus(above));
                if (i < k) {
                    line("double g%d_%d = noise[%d];", i, k, column + i);
                }
            }
        }
        for (int j = n - 1; j >= 0; j--) {
            orthogonaliseAgainst(j, n);
        }
        line("}");
    }

    private void orthogonaliseAgainst(int j, int n) {
        for (int k = 0; k < n; k++) {
            line("double a%d_%d = d%d * w%d_%d;", j, k, k, j, k);
            if (k > j) {
                line("double b%d_%d = q%d * g%d_%d;", j, k, k, j, k);
            }
        }
        line("double s%d = %s + q%d;", j, weightedDot(j, j, n), j);
        line("next[%d] = s%d <= TINY ? 0 : s%d;", at(j, j), j, j);
        if (j > 0) {
            line("double r%d = s%d <= TINY ? 0 : 1 / s%d;", j, j, j);
        }
        for (int i = 0; i < j; i++) {
            line("double u%d_%d = (%s + g%d_%d * q%d) * r%d;", i, j, weightedDot(i, j, n), i, j, j, j);
            line("next[%d] = u%d_%d;", at(i, j), i, j);
            line("g%d_%d -= u%d_%d;", i, j, i, j);
            for (int k = 0; k < n; k++) {
                line("w%d_%d -= u%d_%d * w%d_%d;", i, k, i, j, j, k);
                if (k > j) {
                    line("g%d_%d -= u%d_%d * g%d_%d;", i, k, i, j, j, k);
                }
            }
        }
    }

    private static String weightedDot(int i, int j, int n) {
        return sum(0, n, k -> text("w%d_%d * a%d_%d", i, k, j, k))
                + plus(sum(j + 1, n, k -> text("g%d_%d * b%d_%d", i, k, j, k)));
    }

    private void update(int n) {
        line("public double update(double[] ud, double[] h, double r, double[] next, double[] gain) {");
        line("double alpha = r, inverse = r > TINY ? 1 / r : 0, before, lambda, f, d, u;");
        for (int j = 0; j < n; j++) {
            int column = at(0, j);
            line("double h%d = h[%d];", j, j);
            line("f = h%d%s;", j, plus(sum(0, j, i -> text("h%d * ud[%d]", i, column + i))));
            line("d = ud[%d];", column + j);
            line("double k%d = d * f;", j);
            line("lambda = f * inverse; before = alpha; alpha += k%d * f;", j);
            line("if (alpha > TINY) { inverse = 1 / alpha; d *= before * inverse; }");
            line("next[%d] = d;", column + j);
            for (int i = 0; i < j; i++) {
                line("u = ud[%d]; next[%d] = u - lambda * k%d; k%d += u * k%d;", column + i, column + i, i, i, j);
            }
        }
        for (int j = 0; j < n; j++) {
            line("gain[%d] = k%d * inverse;", j, j);
        }
        line("return alpha;");
        line("}");
    }

    /** A sum as a balanced tree, whose additions can overlap; empty if there are no terms. */
    private static String sum(int from, int to, IntFunction<String> term) {
        if (to - from <= 1) {
            return IntStream.range(from, to).mapToObj(term).collect(Collectors.joining());
        }
        int middle = (from + to) / 2;
        return "(" + sum(from, middle, term) + " + " + sum(middle, to, term) + ")";
    }

    private static String plus(String sum) {
        return sum.isEmpty() ? "" : " + " + sum;
    }

    private static int at(int i, int j) {
        return j * (j + 1) / 2 + i;
    }

    private static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    private void line(String format, Object... values) {
        code.append(text(format, values)).append('\n');
    }
}
