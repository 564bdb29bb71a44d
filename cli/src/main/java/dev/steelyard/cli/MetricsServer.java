package dev.steelyard.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves metrics for Prometheus at /metrics. */
final class MetricsServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");
    private static final int OK = 200;

    private final HttpServer server;
    // So that one client that stalls does not hold up the others.
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Listens on [HOST:]PORT, and by default on loopback. */
    MetricsServer(String address, PrometheusMeterRegistry registry) throws IOException {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new IllegalArgumentException("--metrics must be PORT or HOST:PORT, not " + address);
        }
        String host = Objects.requireNonNullElse(parts.group(1), "127.0.0.1");
        try {
            server = HttpServer.create(new InetSocketAddress(host, Integer.parseInt(parts.group(2))), 0);
        } catch (IOException e) {
            throw new IOException("cannot serve metrics on " + host + ":" + parts.group(2) + ": " + e.getMessage(), e);
        }
        server.createContext("/metrics", exchange -> answer(exchange, registry.scrape()));
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort() + "/metrics";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }

    private static void answer(HttpExchange exchange, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(OK, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
