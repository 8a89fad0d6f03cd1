public class Grades {
    static String grade(int points) {
        if (points < 0) throw new IllegalArgumentException();
        switch (points / 25) {
            case 0: return "poor";
            case 1: return "fair";
            default: return points > 1000 ? "impossible" : "good";
        }
    }

    interface Scale { default int top() { return 100; } }

    static void neverCalled() { System.out.println(new Scale() {}.top()); }

    public static void main(String[] args) {
        System.out.println(java.util.stream.IntStream.range(0, 200_000).filter(i -> grade(i % 100).equals("good")).count());
    }
}
