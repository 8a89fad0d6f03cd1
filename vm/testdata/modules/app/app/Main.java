package app;

import java.util.ServiceLoader;
import java.util.function.Supplier;

public class Main {
    public static void main(String[] args) {
        System.out.println(lib.api.Api.where() + " " + ServiceLoader.load(Supplier.class).findFirst().get().get());
        System.out.println(new lib.secret.Secret().get());
    }
}
