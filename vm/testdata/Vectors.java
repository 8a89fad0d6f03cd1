import jdk.incubator.vector.*;

void main() {
    int[] numbers = java.util.stream.IntStream.range(0, 64).toArray();
    int sum = 0;
    for (int i = 0; i < numbers.length; i += IntVector.SPECIES_PREFERRED.length()) {
        sum += IntVector.fromArray(IntVector.SPECIES_PREFERRED, numbers, i).mul(3).reduceLanes(VectorOperators.ADD);
    }
    IO.println(sum + " " + DoubleVector.broadcast(DoubleVector.SPECIES_128, 0).lanewise(VectorOperators.COS));
}
