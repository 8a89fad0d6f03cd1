package lib.api;

public class Api {
    public static String where() { return new Throwable().getStackTrace()[0].toString(); }
}
