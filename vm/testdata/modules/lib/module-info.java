module lib {
    exports lib.api;
    provides java.util.function.Supplier with lib.secret.Secret;
}
