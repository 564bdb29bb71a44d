import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * Run by the build. For each small state size it writes the arithmetic of LoopKernel with every loop unrolled, so that
 * the factors stay in registers. LoopKernel gives the equations. Fused multiply-adds gained nothing
 * measurable, and are very slow on a processor without them.
 */
public final class KernelWriter {
    // Past this size a predict is over 8000 bytes of bytecode, which the JIT does not compile.
    private static final int LARGEST = 7;

    private final StringBuilder code = new StringBuilder();

    private KernelWriter() {}

    /** Writes the class under the given source root. */
    public static void main(String[] arguments) throws IOException {
        new KernelWriter().write(arguments[0], "UnrolledKernels");
    }

    private void write(String root, String name) throws IOException {
        line("// Written by KernelWriter. Do not edit.");
        line("package dev.steelyard.filters.internal.kalman;");
        line("import static dev.steelyard.models.internal.Ud.TINY;");
        line("import dev.steelyard.filters.internal.Outcome;");
        line("final class %s {", name);
        line("static Kernel of(int n) { return switch (n) {");
        for (int n = 1; n <= LARGEST; n++) {
            line("case %1$d -> new Size%1$d();", n);
        }
        line("default -> new LoopKernel(n); }; }");
        for (int n = 1; n <= LARGEST; n++) {
            line("private static final class Size%d implements Kernel {", n);
            vectorOperations(n);
            factorOperations(n);
            addOuter(n);
            predict(n);
            update(n);
            absorb(n);
            line("}");
        }
        line("}");
        Path file = Path.of(root, "dev/steelyard/filters/internal/kalman", name + ".java");
        if (!Files.exists(file) || !Files.readString(file).contentEquals(code)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, code);
        }
    }

    private void vectorOperations(int n) {
        line("public double dot(double[] left, double[] right) {");
        line("return %s; }", products(0, n, k -> text("left[%1$d] * right[%1$d]", k), ""));
        line("public void addScaled(double[] from, double factor, double[] direction, double[] to) {");
        each(n, i -> text("to[%d] = %s;", i, plus(text("factor * direction[%d]", i), text("from[%d]", i))));
        line("}");
        line("public void scale(double factor, double[] from, double[] to) {");
        each(n, i -> text("to[%1$d] = factor * from[%1$d];", i));
        line("}");
        line("public void rotate(double cos, double sin, double[] first, double[] second) { double a, b;");
        each(
                n,
                i -> text(
                        "a = first[%1$d]; b = second[%1$d]; first[%1$d] = %2$s; second[%1$d] = %3$s;",
                        i, plus("cos * a", "-sin * b"), plus("sin * a", "cos * b")));
        line("}");
        line("public void multiply(double[] f, double[] x, double[] next) {");
        each(n, i -> text("double x%1$d = x[%1$d];", i));
        each(n, i -> text("next[%d] = %s;", i, products(0, n, k -> text("f[%d] * x%d", i * n + k, k), "")));
        line("}");
    }

    private void factorOperations(int n) {
        line("public boolean copyIfFinite(double[] mean, double[] ud, double[] toMean, double[] toUd) {");
        each(n, i -> text("double m%1$d = mean[%1$d];", i));
        each(at(0, n), i -> text("double u%1$d = ud[%1$d];", i));
        line("double total = m0;");
        each(n - 1, i -> text("total += m%d;", i + 1));
        each(at(0, n), i -> text("total += u%d;", i));
        line("if (!Double.isFinite(total)) return false;");
        each(n, i -> text("toMean[%1$d] = m%1$d;", i));
        each(at(0, n), i -> text("toUd[%1$d] = u%1$d;", i));
        line("return true; }");
        line("public void scaleFactors(double factor, double[] ud, double[] to) {");
        each(at(0, n), i -> text("to[%1$d] = ud[%1$d];", i));
        each(n, j -> text("to[%d] *= factor;", at(j, j)));
        line("}");
        line("public double load(double[] ud, double[] h, double[] loadings, double[] weighted) {");
        each(n, j -> text("double h%1$d = h[%1$d], f%1$d = %2$s, w%1$d = f%1$d * ud[%3$d];", j, loading(j), at(j, j)));
        each(n, j -> text("loadings[%1$d] = f%1$d; weighted[%1$d] = w%1$d;", j));
        line("return %s; }", products(0, n, j -> text("f%1$d * w%1$d", j), ""));
    }

    private void addOuter(int n) {
        line("public void addOuter(double[] ud, double rest, double[] v) { double d, kept, taken, u;");
        each(n, i -> text("double v%1$d = v[%1$d];", i));
        for (int j = n - 1; j >= 0; j--) {
            line("taken = rest * v%d; d = %s;", j, plus(text("taken * v%d", j), text("ud[%d]", at(j, j))));
            line(
                    "if (d <= TINY) { kept = 1; taken = 0; } else { u = 1 / d; kept = ud[%d] * u; taken *= u; }",
                    at(j, j));
            for (int i = 0; i < j; i++) {
                line("u = ud[%1$d]; ud[%1$d] = %2$s;", at(i, j), plus("kept * u", "taken * v" + i));
                line("v%d = %s;", i, plus(text("-v%d * u", j), "v" + i));
            }
            line("ud[%d] = d; rest *= kept;", at(j, j));
        }
        line("}");
    }

    // W = [w | g] = [F U | Uq], with the weights d and q. g stays upper triangular, with ones on its diagonal.
    private void predict(int n) {
        line("public void predict(double[] f, double[] noise, double[] ud, double[] next) { double u, minus, inverse;");
        for (int k = 0; k < n; k++) {
            int column = at(0, k);
            line("double d%1$d = ud[%2$d], q%1$d = noise[%2$d];", k, column + k);
            for (int i = 0; i < n; i++) {
                int row = i * n;
                String entry = products(0, k, m -> text("f[%d] * ud[%d]", row + m, column + m), text("f[%d]", row + k));
                line("double w%d_%d = %s;", i, k, entry);
                if (i < k) {
                    line("double g%d_%d = noise[%d];", i, k, column + i);
                }
            }
        }
        line("double s;");
        each(n, k -> text("double a%1$d, b%1$d;", k));
        for (int j = n - 1; j >= 0; j--) {
            orthogonaliseAgainst(j, n);
        }
        line("}");
    }

    private void orthogonaliseAgainst(int j, int n) {
        each(n, k -> text("a%1$d = d%1$d * w%2$d_%1$d;" + (k > j ? " b%1$d = q%1$d * g%2$d_%1$d;" : ""), k, j));
        line("s = %s;", weightedDot(j, j, n, "q" + j));
        line("if (s <= TINY) { s = 0; inverse = 0; } else { inverse = 1 / s; }");
        line("next[%d] = s;", at(j, j));
        for (int i = 0; i < j; i++) {
            line("u = (%s) * inverse; minus = -u;", weightedDot(i, j, n, text("g%d_%d * q%d", i, j, j)));
            line("next[%d] = u; g%d_%d -= u;", at(i, j), i, j);
            for (int k = 0; k < n; k++) {
                line("w%d_%d = %s;", i, k, plus(text("minus * w%d_%d", j, k), text("w%d_%d", i, k)));
                if (k > j) {
                    line("g%d_%d = %s;", i, k, plus(text("minus * g%d_%d", j, k), text("g%d_%d", i, k)));
                }
            }
        }
    }

    private static String weightedDot(int i, int j, int n, String diagonal) {
        return products(0, n, k -> text("w%1$d_%2$d * a%2$d", i, k), "") + " + "
                + products(j + 1, n, k -> text("g%1$d_%2$d * b%2$d", i, k), diagonal);
    }

    private void update(int n) {
        line("public double update(double[] ud, double[] h, double r, double[] next, double[] gain) {");
        line("double alpha = r, inverse = r > TINY ? 1 / r : 0, before, lambda, f, d, u;");
        for (int j = 0; j < n; j++) {
            line("double h%1$d = h[%1$d]; f = %2$s; d = ud[%3$d]; double k%1$d = d * f;", j, loading(j), at(j, j));
            line("lambda = -f * inverse; before = alpha; alpha = %s;", plus(text("k%d * f", j), "alpha"));
            line("if (alpha > TINY) { inverse = 1 / alpha; d *= before * inverse; }");
            line("next[%d] = d;", at(j, j));
            for (int i = 0; i < j; i++) {
                line("u = ud[%1$d]; next[%1$d] = %2$s;", at(i, j), plus("lambda * k" + i, "u"));
                line("k%d = %s;", i, plus("u * k" + j, "k" + i));
            }
        }
        each(n, j -> text("gain[%1$d] = k%1$d * inverse;", j));
        line("return alpha; }");
    }

    // Scalars.prepare and Correction.apply in one pass, with the mean m, its shift s and the factors u in registers.
    private void absorb(int n) {
        line("public boolean absorb(Gaussian prior, Scalars rows, double gate, Outcome outcome, Gaussian into) {");
        each(n, i -> text("double m%1$d = prior.mean[%1$d], s%1$d = 0;", i));
        each(at(0, n), i -> text("double u%1$d = prior.ud[%1$d];", i));
        line("double nis = 0, product = 1; int count = rows.noise.count();");
        line("for (int k = 0; k < count; k++) { int i = rows.noise.order[k]; double[] h = rows.h[i];");
        line("double e = rows.measurement.values[i] - %s;", products(0, n, s -> text("h[%1$d] * m%1$d", s), ""));
        line("outcome.innovation[i] = e;");
        line("for (int j = 0; j < k; j++) e -= rows.noise.lower[i][j] * rows.innovation[j];");
        line("rows.innovation[k] = e; h = rows.independent[k];");
        line("double alpha = rows.noise.variance[k], inverse = 1 / alpha, before, lambda, f, old;");
        line("if (!(alpha > TINY)) return false;");
        for (int j = 0; j < n; j++) {
            int column = at(0, j);
            line("double h%1$d = h[%1$d];", j);
            line(
                    "f = %s; double k%d = u%d * f;",
                    products(0, j, i -> text("h%d * u%d", i, column + i), "h" + j), j, column + j);
            line("lambda = -f * inverse; before = alpha; alpha = %s;", plus(text("k%d * f", j), "alpha"));
            line("inverse = 1 / alpha; u%d *= before * inverse;", column + j);
            for (int i = 0; i < j; i++) {
                line("old = u%1$d; u%1$d = %2$s;", column + i, plus("lambda * k" + i, "old"));
                line("k%d = %s;", i, plus("old * k" + j, "k" + i));
            }
        }
        line("e -= %s; f = e * inverse;", products(0, n, s -> text("h%1$d * s%1$d", s), ""));
        each(n, s -> text("s%d = %s;", s, plus("f * k" + s, "s" + s)));
        line("outcome.residual[i] = e; outcome.variance[i] = alpha; nis += e * f; product *= alpha;");
        line("if (!LogProduct.isSafe(product)) return false; }");
        each(n, i -> text("m%1$d += s%1$d;", i));
        line("double total = nis;");
        each(n, i -> text("total += m%d;", i));
        each(at(0, n), i -> text("total += u%d;", i));
        line("if (nis > gate || !Double.isFinite(total)) return false;");
        each(n, i -> text("into.mean[%1$d] = m%1$d;", i));
        each(at(0, n), i -> text("into.ud[%1$d] = u%1$d;", i));
        line("outcome.score(count, nis, Math.log(product)); return true; }");
    }

    /** (h U)[j]. */
    private static String loading(int j) {
        return products(0, j, i -> text("h%d * ud[%d]", i, at(i, j)), "h" + j);
    }

    /** A first term, which may be empty, plus products. A long sum is split in two, so that its halves can overlap. */
    private static String products(int from, int to, IntFunction<String> product, String first) {
        if (to - from > 3) {
            int middle = (from + to) / 2;
            return "(" + products(from, middle, product, first) + " + " + products(middle, to, product, "") + ")";
        }
        String sum = first;
        for (int k = from; k < to; k++) {
            sum = sum.isEmpty() ? product.apply(k) : plus(product.apply(k), sum);
        }
        return sum;
    }

    private static String plus(String product, String term) {
        return text("(%s + %s)", product, term);
    }

    private void each(int count, IntFunction<String> statement) {
        for (int i = 0; i < count; i++) {
            line("%s", statement.apply(i));
        }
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
