package dev.steelyard.streams.internal.kafka;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Keeps the secrets in client settings out of errors and logs. */
public final class Secrets {
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(password|secret|jaas|token|credentials?$|user\\.info|keystore\\.key).*");
    private static final Pattern IN_JAAS =
            Pattern.compile("(?i)(?:password|secret|token)\\w*\\s*=\\s*[\"']?([^\"';]+)");
    private static final int SHORTEST = 4;

    private Secrets() {}

    /** Refuses the settings that Kafka would quote in its complaint. */
    static void check(Map<String, ?> settings) {
        settings.forEach((name, value) -> {
            if (name.endsWith("bootstrap.servers") && value.toString().contains("@")) {
                throw new IllegalArgumentException("a broker's address is HOST:PORT: a login goes in sasl.jaas.config");
            }
            // A config provider's ${...} is filled in later.
            if (name.endsWith(SaslConfigs.SASL_JAAS_CONFIG) && !value.toString().startsWith("${")) {
                checkJaas(name, value instanceof Password password ? password : new Password(value.toString()));
            }
        });
    }

    /** The text, with any secret of these settings taken out. */
    public static String hide(String text, Map<String, ?> settings) {
        String hidden = text;
        for (Map.Entry<String, ?> setting : settings.entrySet()) {
            if (SECRET_NAME.matcher(setting.getKey()).matches() && setting.getValue() instanceof String value) {
                hidden = without(value, hidden);
                for (Matcher part = IN_JAAS.matcher(value); part.find(); ) {
                    hidden = without(part.group(1), hidden);
                }
            }
        }
        return hidden;
    }

    private static String without(String secret, String text) {
        return secret.length() < SHORTEST ? text : text.replace(secret, Password.HIDDEN);
    }

    @SuppressWarnings("UnusedException") // the cause quotes the setting
    private static void checkJaas(String name, Password jaas) {
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, jaas));
        } catch (IllegalArgumentException | KafkaException e) {
            throw new IllegalArgumentException(name + " is not valid. It is one line, such as: org.apache.kafka.common"
                    + ".security.plain.PlainLoginModule required username=\"NAME\" password=\"PASSWORD\";");
        }
    }
}
