/*
 * A program in two languages: a Fermi-Pasta-Ulam chain of masses, advanced by the leapfrog method
 * here, with its spring forces in Fortran.
 * Sensitive to each variant's flags reaching both compilers.
 */
#include <stdio.h>

enum {
    MASSES = 33
};

void chain_force(int n, const double *x, double *force);

int main(void)
{
    const double dt = 0.05;
    double x[MASSES] = {0}, v[MASSES] = {0}, force[MASSES] = {0};

    for (int i = 1; i + 1 < MASSES; i++)
        x[i] = (double)(i * (MASSES - 1 - i)) / 300;
    for (int step = 0; step < 200; step++) {
        chain_force(MASSES, x, force);
        for (int i = 0; i < MASSES; i++) {
            v[i] += dt * force[i];
            x[i] += dt * v[i];
        }
    }
    for (int i = 1; i + 1 < MASSES; i++)
        printf("%.16e %.16e\n", x[i], v[i]);
    return 0;
}
