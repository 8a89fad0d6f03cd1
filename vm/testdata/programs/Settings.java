import java.util.Arrays;

public class Settings {
    public static void main(String[] args) {
        System.out.println(Arrays.toString(args) + " " + System.getProperty("colour") + " " + Thread.currentThread().getName());
        assert args.length == 0 : "assertions are on";
    }
}
