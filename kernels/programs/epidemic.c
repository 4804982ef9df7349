/*
 * A program: the SIR model of an epidemic by Heun's method, printed once a day.
 * It has no inputs, so it is sensitive to a compiler that runs the arithmetic at compile time, and
 * it shows that the C library prints the same seventeen digits everywhere.
 */
#include <stdio.h>

int main(void)
{
    const double contact = 0.31, recovery = 0.11, dt = 0.1;
    double susceptible = 0.999, infected = 0.001;

    for (int day = 1; day <= 100; day++) {
        for (int step = 0; step < 10; step++) {
            double caught = contact * susceptible * infected, cured = recovery * infected;
            double s = susceptible - dt * caught, i = infected + dt * (caught - cured);
            double caught_next = contact * s * i, cured_next = recovery * i;
            susceptible -= dt / 2 * (caught + caught_next);
            infected += dt / 2 * (caught - cured + caught_next - cured_next);
        }
        printf("%3d %.16e %.16e\n", day, susceptible, infected);
    }
    return 0;
}
