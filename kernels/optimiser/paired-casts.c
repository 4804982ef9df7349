/*
 * Rounds each point of a plane to float precision, keeping it in double, and takes what was lost.
 * Sensitive to a vectoriser that narrows two values together, widens them, and then cancels the
 * two conversions.
 */
#include <fpkernel.h>

struct point {
    double x, y;
};

static void snap(const double *from, double *to)
{
    struct point p = {(double)(float)from[0], (double)(float)from[1]};
    to[0] = p.x;
    to[1] = p.y;
}

void fpk_kernel(struct fpk *k)
{
    /* A call through this keeps the pair in straight-line code, out of the loop vectoriser's reach.
     */
    void (*volatile snap_point)(const double *, double *) = snap;
    size_t n = fpk_size(k, 75, 5000, 500000);
    const double *point = fpk_input_f64(k, 2 * n, -100.0, 100.0);
    double *snapped = fpk_output_f64(k, "snapped", 2 * n);
    double *lost = fpk_output_f64(k, "lost", 2 * n);

    for (size_t i = 0; i < n; i++)
        snap_point(point + 2 * i, snapped + 2 * i);
    for (size_t i = 0; i < 2 * n; i++)
        lost[i] = point[i] - (double)(float)point[i];
}
