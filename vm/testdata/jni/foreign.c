// Functions with the shapes of arguments and results that the System V ABI treats differently.
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct { double x, y; } Point;            // two vector registers
typedef struct { int64_t id; double weight; } Mixed; // one of each kind
typedef struct { int32_t a; float b; int8_t c; } Packed;
typedef struct { int64_t words[5]; } Large;        // in memory

Point scale(Point p, float by) { return (Point){p.x * by, p.y * by}; }
Mixed heavier(Mixed m, Packed p) { return (Mixed){m.id + p.a + p.c, m.weight + p.b}; }
Large reversed(Large l) { return (Large){{l.words[4], l.words[3], l.words[2], l.words[1], l.words[0]}}; }
int8_t negated(int8_t b) { return -b; }
bool is_odd(uint16_t c) { return c & 1; }
int fail_with(int error) { errno = error; return -1; }

#define MANY int a, int b, long c, short d, int8_t e, int f, int8_t g, long h, \
    double i, float j, double k, double l, double m, double n, double o, double p, float q, double r

double many(MANY) { return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + i + j + k + l + m + n + o + p + 9 * q + 10 * r; }
double call_many(double (*callback)(MANY)) { return callback(1, 2, 3, -4, -5, 6, -7, 8, 9, 10.5, 11, 12, 13, 14, 15, 16, 17.5, 18); }

double average(int count, ...) {
    va_list values;
    va_start(values, count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += i % 2 ? va_arg(values, double) : va_arg(values, long);
    va_end(values);
    return sum / count;
}

Point call_point(Point (*callback)(Point, float)) { return callback((Point){1.5, -2}, 4); }
Mixed call_mixed(Mixed (*callback)(Mixed, Packed)) { return callback((Mixed){7, 0.5}, (Packed){1, 2.25, -3}); }
Large call_large(Large (*callback)(Large)) { return callback((Large){{1, 2, 3, 4, 5}}); }

void fill(int *values, int count) {
    while (count-- > 0)
        values[count] = count * count;
}

long on_new_thread(void *(*callback)(void *)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, callback, (void *)20);
    pthread_join(thread, &result);
    return (long)result;
}
