record Argument(int position, String text) {}

void main(String[] args) {
    for (int i = 0; i < args.length; i++) IO.println(new Argument(i, args[i]));
    System.exit(args.length);
}
