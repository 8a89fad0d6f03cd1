import java.sql.*;
import java.util.Random;

/** Runs a small shop on the database at a JDBC URL, with a given number of orders. */
public class Sql {
    static void print(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) System.out.print(rows.getString(i) + "|");
                System.out.println();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection(args[0]); Statement statement = db.createStatement()) {
            statement.execute("create table customer(id int primary key, name varchar(40))");
            statement.execute("create table purchase(id int primary key, customer int references customer(id), cents bigint, note varbinary(8))");
            statement.execute("create index by_customer on purchase(customer)");
            db.setAutoCommit(false);
            Random random = new Random(1);
            for (int i = 0; i < 50; i++) statement.execute("insert into customer values(" + i + ", 'n\u00e4me " + random.nextInt(1000) + "')");
            PreparedStatement insert = db.prepareStatement("insert into purchase values(?, ?, ?, ?)");
            PreparedStatement lookup = db.prepareStatement("select count(*), max(cents) from purchase where id between ? and ? + 20");
            long checksum = 0, start = System.nanoTime();
            for (int i = 0, orders = Integer.parseInt(args[1]); i < orders; i++) {
                insert.setInt(1, i);
                insert.setInt(2, random.nextInt(50));
                insert.setLong(3, random.nextInt(100_000));
                insert.setBytes(4, new byte[] {(byte) i});
                insert.executeUpdate();
                lookup.setInt(1, i / 2);
                lookup.setInt(2, i / 2);
                try (ResultSet row = lookup.executeQuery()) { row.next(); checksum += row.getInt(1) * row.getLong(2); }
            }
            if (Boolean.getBoolean("timed")) System.err.println("round " + (System.nanoTime() - start));
            db.commit();
            statement.execute("delete from purchase where cents > 500");
            db.rollback();
            System.out.println(checksum);
            print(statement, "select name, count(*), sum(cents) from customer c join purchase p on p.customer = c.id group by c.id, name order by 3 desc limit 5");
            print(statement, "select id, rank() over (order by cents) from purchase where id < 5 order by id");
            try {
                statement.execute("insert into customer values(1, 'again')");
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
